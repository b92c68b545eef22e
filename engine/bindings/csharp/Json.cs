using System;
using System.Collections.Generic;
using System.Text.RegularExpressions;

namespace Partylog
{
    /// <summary>
    /// A JSON value. .NET Standard's only parser goes through XML, and throws on keys and
    /// characters that a player can choose.
    /// </summary>
    internal sealed class Json
    {
        private const int MaxDepth = 300;

        private readonly string source;
        private readonly int start;
        private readonly int end;

        internal List<Json>? Items { get; }
        internal Dictionary<string, Json>? Members { get; }

        internal string Text => source[start..end];
        internal bool IsNull => source[start] == 'n';

        /// <summary>Null if the member is absent or null.</summary>
        internal Json? this[string key] =>
            Members != null && Members.TryGetValue(key, out var value) && !value.IsNull ? value : null;

        /// <summary>Finds the value's structure. Its words and numbers are not checked.</summary>
        /// <exception cref="FormatException"/>
        internal static Json Parse(string text)
        {
            int at = 0;
            var value = new Json(text, ref at, 0);
            return Next(text, ref at) == '\0' && at == text.Length ? value : throw Malformed(at);
        }

        internal string Unquoted()
        {
            string inner = source[(start + 1)..(end - 1)];
            // JSON's escapes are all among those of a regular expression.
            return inner.Contains('\\') ? Regex.Unescape(inner) : inner;
        }

        private Json(string text, ref int at, int depth)
        {
            char first = Next(text, ref at);
            (source, start) = (text, at);
            if (depth == MaxDepth) throw Malformed(at);
            if (first == '[')
            {
                Items = new List<Json>();
                while (HasMore(text, ref at, ']')) Items.Add(new Json(text, ref at, depth + 1));
            }
            else if (first == '{')
            {
                Members = new Dictionary<string, Json>();
                while (HasMore(text, ref at, '}'))
                {
                    if (Next(text, ref at) != '"') throw Malformed(at);
                    string key = new Json(text, ref at, depth + 1).Unquoted();
                    if (Next(text, ref at) != ':') throw Malformed(at);
                    ++at;
                    Members[key] = new Json(text, ref at, depth + 1);
                }
            }
            else if (first == '"')
            {
                for (++at; at < text.Length && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
                if (at++ >= text.Length) throw Malformed(start);
            }
            else
            {
                while (at < text.Length && (char.IsLetterOrDigit(text[at]) || "+-.".Contains(text[at]))) ++at;
                if (at == start) throw Malformed(at);
            }
            end = at;
        }

        /// <summary>Steps over the opening bracket or a comma, or else over the closing one.</summary>
        private bool HasMore(string text, ref int at, char closing)
        {
            if (at == start)
            {
                ++at;
                if (Next(text, ref at) != closing) return true;
            }
            char mark = Next(text, ref at);
            if (mark != ',' && mark != closing) throw Malformed(at);
            ++at;
            return mark == ',';
        }

        private static char Next(string text, ref int at)
        {
            while (at < text.Length && text[at] is ' ' or '\t' or '\r' or '\n') ++at;
            return at < text.Length ? text[at] : '\0';
        }

        private static FormatException Malformed(int at) => new($"The JSON is malformed at character {at + 1}.");
    }
}
