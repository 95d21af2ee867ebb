using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Switchback
{
    /// <summary>
    /// JSON as null, bool, double, string, <c>List&lt;object&gt;</c> and <c>Dictionary&lt;string, object&gt;</c>.
    /// Unity, Godot and .NET have no JSON library in common, and this one needs no reflection.
    /// </summary>
    public static class Json
    {
        internal const int MaxDepth = 200;

        /// <exception cref="FormatException">The text is not JSON.</exception>
        public static object Parse(string text) => new JsonParser(text).ParseAll();

        /// <summary>Also takes any number, list, dictionary with string keys, or protocol type.</summary>
        /// <exception cref="ArgumentException">The value has no form in JSON.</exception>
        public static string Write(object value)
        {
            var text = new StringBuilder();
            Write(text, value, 0);
            return text.ToString();
        }

        /// <summary>A member of an object, or null if there is no such member or object.</summary>
        public static object Member(object value, string name) =>
            value is Dictionary<string, object> members && members.TryGetValue(name, out object member) ? member : null;

        /// <summary>Applies a JSON Merge Patch. Only the parts that change are copied, and the rest are shared.</summary>
        internal static object Merged(object target, object patch)
        {
            if (!(patch is Dictionary<string, object> changes)) return patch;
            var result = target is Dictionary<string, object> old ? new Dictionary<string, object>(old) : new Dictionary<string, object>();
            foreach (var change in changes)
            {
                if (change.Value == null) result.Remove(change.Key);
                else result[change.Key] = Merged(Member(result, change.Key), change.Value);
            }
            return result;
        }

        static void Write(StringBuilder text, object value, int depth)
        {
            if (depth > MaxDepth) throw new ArgumentException("the value is nested too deeply, or holds itself");
            if (value == null) text.Append("null");
            else if (value is bool flag) text.Append(flag ? "true" : "false");
            else if (value is string word) WriteString(text, word);
            else if (value is Record record) WriteObject(text, record.ToJson(), depth);
            else if (value is Choice choice) Write(text, choice.Value, depth + 1);
            else if (value is IDictionary members) WriteObject(text, members, depth);
            else if (value is IEnumerable items) WriteArray(text, items, depth);
            else WriteNumber(text, value);
        }

        static void WriteNumber(StringBuilder text, object value)
        {
            TypeCode type = Convert.GetTypeCode(value);
            if (type < TypeCode.SByte || type > TypeCode.Decimal) throw new ArgumentException($"JSON cannot hold a {value.GetType()}");
            double number = Convert.ToDouble(value, CultureInfo.InvariantCulture);
            if (double.IsNaN(number) || double.IsInfinity(number)) throw new ArgumentException("JSON cannot hold NaN or infinity");
            string format = type == TypeCode.Single || type == TypeCode.Double ? "R" : "G";
            text.Append(value is Enum ? number.ToString(CultureInfo.InvariantCulture) : ((IFormattable)value).ToString(format, CultureInfo.InvariantCulture));
        }

        static void WriteString(StringBuilder text, string value)
        {
            text.Append('"');
            foreach (char each in value)
            {
                if (each == '"' || each == '\\') text.Append('\\').Append(each);
                else if (each < ' ' || char.IsSurrogate(each)) text.Append("\\u").Append(((int)each).ToString("x4"));
                else text.Append(each);
            }
            text.Append('"');
        }

        static void WriteObject(StringBuilder text, IDictionary members, int depth)
        {
            string separator = "";
            text.Append('{');
            foreach (DictionaryEntry member in members)
            {
                WriteString(text.Append(separator), member.Key as string ?? throw new ArgumentException("a JSON key must be a string"));
                Write(text.Append(':'), member.Value, depth + 1);
                separator = ",";
            }
            text.Append('}');
        }

        static void WriteArray(StringBuilder text, IEnumerable items, int depth)
        {
            string separator = "";
            text.Append('[');
            foreach (object item in items)
            {
                Write(text.Append(separator), item, depth + 1);
                separator = ",";
            }
            text.Append(']');
        }
    }
}
