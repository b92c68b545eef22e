using System;
using System.Collections.Generic;
using static System.Globalization.CultureInfo;

namespace Partylog
{
    /// <summary>Each reads the next value of the engine's JSON. The generated part has the engine's own types.</summary>
    internal static partial class Read
    {
        internal static bool Bool(Json json) => json.NextBool();
        internal static int Int(Json json) => (int)json.NextLong();
        internal static long Long(Json json) => json.NextLong();
        internal static double Double(Json json) => double.Parse(JsonText(json), InvariantCulture);
        internal static TimeSpan Milliseconds(Json json) => new(Long(json) * TimeSpan.TicksPerMillisecond);

        /// <summary>Empty for null.</summary>
        internal static string Text(Json json)
        {
            if (json.IsAtNull)
            {
                json.Skip();
                return "";
            }
            json.NextWord();
            return json.Word;
        }

        internal static string JsonText(Json json)
        {
            var start = json.Place;
            json.Skip();
            return json.TextSince(start);
        }

        /// <summary>The engine has one form, <c>2026-03-01T21:40:00.000Z</c>, and .NET parses it slowly.</summary>
        internal static DateTimeOffset Time(Json json)
        {
            int Part()
            {
                json.Place += 1;
                return Int(json);
            }
            var time = new DateTimeOffset(Part(), Part(), Part(), Part(), Part(), Part(), Part(), TimeSpan.Zero);
            json.Place += "Z\"".Length;
            return time;
        }

        /// <summary>The place of the next string among the <paramref name="words"/>, or -1.</summary>
        internal static int Choice(Json json, string[] words)
        {
            json.NextWord();
            int place = words.Length - 1;
            while (place >= 0 && !json.Is(words[place])) --place;
            return place;
        }

        internal static List<T> List<T>(Json json, Func<Json, T> each)
        {
            var list = new List<T>();
            for (json.Open(); json.NextElement();) list.Add(each(json));
            return list;
        }

        internal static Dictionary<string, T> Map<T>(Json json, Func<Json, T> each)
        {
            var map = new Dictionary<string, T>();
            for (json.Open(); json.NextField();) map.Add(json.Word, each(json));
            return map;
        }

        /// <summary>One field of an object; the default if it is absent or null.</summary>
        internal static T? Field<T>(Json json, string name, Func<Json, T> read)
        {
            T? found = default;
            for (json.Open(); json.NextField();)
            {
                if (json.Is(name)) found = read(json);
            }
            return found;
        }
    }
}
