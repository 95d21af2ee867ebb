using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Switchback
{
    sealed class JsonParser
    {
        readonly string text;
        int at;

        public JsonParser(string text) => this.text = text;

        public object ParseAll()
        {
            object value = ParseValue(0);
            SkipSpace();
            return at == text.Length ? value : throw Fault();
        }

        FormatException Fault() => new FormatException($"not JSON, at character {at + 1}");

        void SkipSpace()
        {
            while (at < text.Length && " \t\r\n".IndexOf(text[at]) >= 0) at++;
        }

        bool Take(string token)
        {
            SkipSpace();
            if (string.CompareOrdinal(text, at, token, 0, token.Length) != 0) return false;
            at += token.Length;
            return true;
        }

        void Expect(string token)
        {
            if (!Take(token)) throw Fault();
        }

        char Next() => at < text.Length ? text[at++] : throw Fault();

        object ParseValue(int depth)
        {
            SkipSpace();
            if (depth > Json.MaxDepth || at == text.Length) throw Fault();
            switch (text[at])
            {
                case '{': return ParseObject(depth);
                case '[': return ParseArray(depth);
                case '"': return ParseString();
                case 't': Expect("true"); return true;
                case 'f': Expect("false"); return false;
                case 'n': Expect("null"); return null;
                default: return ParseNumber();
            }
        }

        Dictionary<string, object> ParseObject(int depth)
        {
            var members = new Dictionary<string, object>();
            Expect("{");
            if (Take("}")) return members;
            do
            {
                string name = ParseString();
                Expect(":");
                members[name] = ParseValue(depth + 1);
            } while (Take(","));
            Expect("}");
            return members;
        }

        List<object> ParseArray(int depth)
        {
            var items = new List<object>();
            Expect("[");
            if (Take("]")) return items;
            do items.Add(ParseValue(depth + 1));
            while (Take(","));
            Expect("]");
            return items;
        }

        string ParseString()
        {
            Expect("\"");
            var value = new StringBuilder();
            for (char each; (each = Next()) != '"';) value.Append(each == '\\' ? ParseEscape() : each);
            return value.ToString();
        }

        char ParseEscape()
        {
            char letter = Next();
            int index = "\"\\/bfnrt".IndexOf(letter);
            if (index >= 0) return "\"\\/\b\f\n\r\t"[index];
            if (letter != 'u' || at + 4 > text.Length) throw Fault();
            at += 4;
            return (char)ushort.Parse(text.Substring(at - 4, 4), NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture);
        }

        double ParseNumber()
        {
            int start = at;
            while (at < text.Length && "+-.0123456789eE".IndexOf(text[at]) >= 0) at++;
            bool parsed = double.TryParse(text.Substring(start, at - start), NumberStyles.Float, CultureInfo.InvariantCulture, out double number);
            return parsed ? number : throw Fault();
        }
    }
}
