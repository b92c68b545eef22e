using System;
using System.Collections.Generic;
using System.Linq;
using static System.Globalization.CultureInfo;

namespace Partylog
{
    /// <summary>Values from the engine's JSON. The generated part has the engine's own types.</summary>
    internal static partial class Read
    {
        internal static bool Bool(Json json) => json.Text == "true";
        internal static int Int(Json json) => (int)Long(json);
        internal static long Long(Json json) => long.Parse(json.Text, InvariantCulture);
        internal static double Double(Json json) => double.Parse(json.Text, InvariantCulture);
        internal static string Text(Json json) => json.Unquoted();
        internal static string JsonText(Json json) => json.Text;
        internal static DateTimeOffset Time(Json json) => DateTimeOffset.Parse(Text(json), InvariantCulture);
        internal static TimeSpan Milliseconds(Json json) => new(Long(json) * TimeSpan.TicksPerMillisecond);

        internal static Func<Json, List<T>> List<T>(Func<Json, T> each) => json => json.Items!.Select(each).ToList();

        internal static Func<Json, Dictionary<string, T>> Map<T>(Func<Json, T> each) =>
            json => json.Members!.ToDictionary(member => member.Key, member => each(member.Value));
    }
}
