using System;
using System.Collections.Generic;
using System.IO;
using System.Text;
using System.Threading;
using Newtonsoft.Json;
using static System.Globalization.CultureInfo;

namespace Partylog
{
    /// <summary>A JSON object for the engine, as it is being written.</summary>
    internal sealed class Line
    {
        /// <summary>
        /// A zero would end the text early, and the usual stand-in for half a surrogate pair would make
        /// two ids the same. Both become this character, which the engine refuses.
        /// </summary>
        internal const char Refused = '\u0001';

        internal static readonly Encoding Encoder =
            Encoding.GetEncoding("utf-8", new EncoderReplacementFallback(Refused.ToString()), DecoderFallback.ExceptionFallback);

        internal static string WithoutZeros(string text) => text.Replace('\0', Refused);

        // Every value is followed by a comma, which a closing bracket replaces.
        private byte[] bytes = new byte[256];
        private int size;

        internal Line() => Restart();

        internal Line Restart()
        {
            size = 0;
            Open('{');
            return this;
        }

        /// <summary>The object in UTF-8, up to a zero. It is valid until <see cref="Restart"/>.</summary>
        internal byte[] Finish()
        {
            Close('}');
            bytes[size - 1] = 0;
            return bytes;
        }

        /// <summary>The same as text.</summary>
        internal string FinishAsText() => Encoding.UTF8.GetString(Finish(), 0, size - 1);

        internal void Open(char bracket)
        {
            MakeRoom(1);
            bytes[size++] = (byte)bracket;
        }

        internal void Close(char bracket)
        {
            if (bytes[size - 1] == ',') --size;
            MakeRoom(2);
            bytes[size++] = (byte)bracket;
            bytes[size++] = (byte)',';
        }

        /// <summary>Its value comes next.</summary>
        internal Line Key(string name)
        {
            Text(name);
            bytes[size - 1] = (byte)':';
            return this;
        }

        internal void Text(string text)
        {
            MakeRoom(text.Length + 3);
            var room = bytes.AsSpan(size + 1, text.Length);
            for (int place = 0; place < text.Length; ++place)
            {
                if (text[place] is < ' ' or > '~' or '"' or '\\')
                {
                    Raw(JsonConvert.ToString(text));
                    return;
                }
                room[place] = (byte)text[place];
            }
            bytes[size] = bytes[size + text.Length + 1] = (byte)'"';
            size += text.Length + 2;
            bytes[size++] = (byte)',';
        }

        internal void Raw(string json)
        {
            MakeRoom(Encoder.GetMaxByteCount(json.Length) + 1);
            size += Encoder.GetBytes(WithoutZeros(json), 0, json.Length, bytes, size);
            bytes[size++] = (byte)',';
        }

        private void MakeRoom(int more)
        {
            if (more > bytes.Length - size) Array.Resize(ref bytes, Math.Max(2 * bytes.Length, size + more));
        }
    }

    /// <summary>Each writes the next value of a line. The generated part has the engine's own types.</summary>
    internal static partial class Write
    {
        internal static void Bool(Line line, bool value) => line.Raw(value ? "true" : "false");
        internal static void Int(Line line, int value) => Long(line, value);
        internal static void Long(Line line, long value) => line.Raw(value.ToString(InvariantCulture));
        internal static void Double(Line line, double value) => line.Raw(value.ToString("R", InvariantCulture));
        internal static void Text(Line line, string? value) => line.Text(value ?? "");

        /// <summary>The engine is quickest to read its own form, which has three digits of a second.</summary>
        internal static void Time(Line line, DateTimeOffset value) =>
            line.Text(value.UtcDateTime.ToString("o", InvariantCulture).Remove("2026-03-01T21:40:00.000".Length, 4));

        internal static void Duration(Line line, TimeSpan value) =>
            line.Text(value == Timeout.InfiniteTimeSpan ? "never" : ((long)value.TotalMilliseconds).ToString(InvariantCulture) + "ms");

        /// <summary>It must be a single value, or it could add fields to the line around it.</summary>
        /// <exception cref="FormatException"/>
        internal static void JsonText(Line line, string value)
        {
            string source = value.Replace('\r', ' ').Replace('\n', ' ');
            using var reader = new JsonTextReader(new StringReader(source)) { DateParseHandling = DateParseHandling.None, MaxDepth = 300 };
            try
            {
                if (!PassValue(reader, source) || reader.Read()) throw Malformed(reader);
            }
            catch (JsonReaderException flaw)
            {
                throw new FormatException(flaw.Message, flaw);
            }
            line.Raw(value);
        }

        internal static void List<T>(Line line, IEnumerable<T> values, Action<Line, T> each)
        {
            line.Open('[');
            foreach (var value in values) each(line, value);
            line.Close(']');
        }

        internal static void Map<T>(Line line, IReadOnlyDictionary<string, T> map, Action<Line, T> each) =>
            Object(line, line =>
            {
                foreach (var pair in map) each(line.Key(pair.Key), pair.Value);
            });

        internal static void Object(Line line, Action<Line> addFields)
        {
            line.Open('{');
            addFields(line);
            line.Close('}');
        }

        /// <summary>False at the end of an array or an object. It refuses the JavaScript that Json.NET also takes.</summary>
        private static bool PassValue(JsonTextReader reader, string source)
        {
            int start = reader.LinePosition;
            if (!reader.Read()) throw Malformed(reader);
            switch (reader.TokenType)
            {
                case JsonToken.PropertyName when reader.QuoteChar == '"':
                    return PassValue(reader, source);
                case JsonToken.StartArray or JsonToken.StartObject:
                    while (PassValue(reader, source)) { }
                    return true;
                case JsonToken.EndArray or JsonToken.EndObject when source.IndexOf(',', start, reader.LinePosition - start) < 0:
                    return false;
                case JsonToken.String when reader.QuoteChar == '"':
                case JsonToken.Integer or JsonToken.Float or JsonToken.Boolean or JsonToken.Null:
                    return true;
                default:
                    throw Malformed(reader);
            }
        }

        private static FormatException Malformed(JsonTextReader reader) => new($"The JSON is malformed at character {reader.LinePosition}.");
    }
}
