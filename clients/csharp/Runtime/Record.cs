using System;
using System.Collections.Generic;

namespace Switchback
{
    /// <summary>An object of the protocol. A field that is null is left out.</summary>
    public abstract class Record
    {
        /// <summary>Visits each field, either to read it from JSON or to write it.</summary>
        internal abstract void Map(Fields fields);

        internal Dictionary<string, object> ToJson()
        {
            var members = new Dictionary<string, object>();
            Map(new Fields(members, reading: false));
            return members;
        }

        public override string ToString() => Json.Write(this);
    }

    /// <summary>A value of one of several types. Assign any of them to it.</summary>
    public abstract class Choice
    {
        public object Value { get; internal set; }
    }

    struct Fields
    {
        readonly Dictionary<string, object> members;
        readonly bool reading;

        public Fields(Dictionary<string, object> members, bool reading)
        {
            this.members = members;
            this.reading = reading;
        }

        public void Field<T>(string name, ref T field, Func<object, T> read)
        {
            if (reading && members.TryGetValue(name, out object value) && value != null) field = read(value);
            if (!reading && field != null) members[name] = field;
        }

        public void Clear(string name, bool wanted)
        {
            if (!reading && wanted) members[name] = null;
        }
    }

    /// <summary>From parsed JSON to the types of fields. A value of another type is an InvalidCastException.</summary>
    static class Read
    {
        public static double Number(object value) => (double)value;
        public static long Integer(object value) => (long)(double)value;
        public static bool Flag(object value) => (bool)value;
        public static string Text(object value) => (string)value;
        public static object Any(object value) => value;
        public static T Choice<T>(object value) where T : Choice, new() => new T { Value = value };

        public static T Record<T>(object value) where T : Record, new()
        {
            var record = new T();
            record.Map(new Fields(value as Dictionary<string, object> ?? throw new InvalidCastException("an object was expected"), reading: true));
            return record;
        }

        public static T[] List<T>(object value, Func<object, T> read)
        {
            var items = (List<object>)value;
            var list = new T[items.Count];
            for (int i = 0; i < list.Length; i++) list[i] = read(items[i]);
            return list;
        }

        public static Dictionary<string, T> Table<T>(object value, Func<object, T> read)
        {
            var table = new Dictionary<string, T>();
            foreach (var member in (Dictionary<string, object>)value) table[member.Key] = read(member.Value);
            return table;
        }
    }
}
