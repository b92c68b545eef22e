using System;
using System.Collections.Generic;
using static Partylog.Native;

namespace Partylog
{
    // A query never waits for the disk, and sees a command as soon as that is decided. It throws a
    // PartylogException for an id that no player can have.
    public sealed partial class Engine
    {
        /// <summary>It allocates nothing, so it suits a check on every hit.</summary>
        public bool SameParty(string player, string other)
        {
            // No id is longer, and a char takes at most three bytes.
            const int longest = 128;
            if (player.Length > longest || other.Length > longest || player.Contains('\0') || other.Contains('\0')) return false;
            Span<byte> one = stackalloc byte[3 * player.Length + 1];
            Span<byte> two = stackalloc byte[3 * other.Length + 1];
            one[Line.Encoder.GetBytes(player, one)] = 0;
            two[Line.Encoder.GetBytes(other, two)] = 0;
            return partylog_same_party(handle, ref one[0], ref two[0]) == 1;
        }

        public Party? PartyOf(string player) => Ask("party_of", player, "party", Read.Party);

        public Ticket? TicketOf(string player) => Ask("ticket", player, "ticket", Read.Ticket);

        public Suspension? SuspensionOf(string player) => Ask("suspension", player, "suspension", Read.Suspension);

        /// <summary>Until all have confirmed it, the id of a stranger is empty.</summary>
        public MatchView? MatchOf(string player) => Ask("match", player, "match", Read.MatchView);

        /// <summary>For the host: every match of a queue that has not ended.</summary>
        public List<MatchView> Matches() => Ask("matches", null, "matches", json => Read.List(json, Read.MatchView))!;

        public List<QueueStatus> Queues() => Ask("queues", null, "queues", json => Read.List(json, Read.QueueStatus))!;

        public List<PendingInvite> InvitesTo(string player) => Ask("invites", player, "received", json => Read.List(json, Read.PendingInvite))!;

        public List<PendingInvite> InvitesFrom(string player) => Ask("invites", player, "sent", json => Read.List(json, Read.PendingInvite))!;

        /// <summary>The queue, for a matchmaker.</summary>
        public List<Entry> Entries() => Ask("entries", null, "entries", json => Read.List(json, Read.Entry))!;

        /// <summary>
        /// The listed parties that have all the <paramref name="tags"/> and enough free seats, and that
        /// <paramref name="player"/> can join. For the next page, pass the last id as <paramref name="after"/>, and
        /// under <see cref="PartyOrder.Fullest"/> its seats as <paramref name="afterSeats"/>.
        /// </summary>
        public List<Listing> Find(
            IReadOnlyDictionary<string, string>? tags = null, int seats = 1, string? player = null, int limit = 20, PartyId after = 0,
            int? afterSeats = null, PartyOrder order = PartyOrder.Oldest, IReadOnlyDictionary<string, TagRange>? ranges = null,
            bool open = false, IEnumerable<string>? friends = null, IEnumerable<string>? blocked = null)
        {
            var search = new Line();
            Write.Int(search.Key("seats"), seats);
            Write.Int(search.Key("limit"), limit);
            Write.PartyId(search.Key("after"), after);
            if (tags != null) Write.Map(search.Key("tags"), tags, Write.Text);
            if (afterSeats is { } last) Write.Int(search.Key("after_seats"), last);
            Write.PartyOrder(search.Key("order"), order);
            if (ranges != null) Write.Map(search.Key("ranges"), ranges, Write.TagRange);
            Write.Bool(search.Key("open"), open);
            if (friends != null) Write.List(search.Key("friends"), friends, Write.Text);
            if (blocked != null) Write.List(search.Key("blocked"), blocked, Write.Text);
            return Ask("find", player, "parties", json => Read.List(json, Read.Listing), search)!;
        }

        public EngineStats Stats()
        {
            using var json = TakeJson(Check(partylog_stats(handle, out var text), text));
            return Read.EngineStats(json);
        }

        /// <summary>
        /// <c>partylog_read</c>: history, <c>why</c> and the like, from JSON to JSON. It can take seconds, so
        /// call it in <c>Task.Run</c>. The log may be open meanwhile.
        /// </summary>
        public static string ReadLog(string directory, string request) =>
            Take(Check(partylog_read(Utf8Path(directory), Utf8(request), out var text), text))!;

        /// <summary>One field of the answer, or null.</summary>
        private T? Ask<T>(string question, string? player, string field, Func<Json, T> read, Line? line = null) where T : class
        {
            line ??= new Line();
            Write.Text(line.Key("ask"), question);
            if (player != null) Write.Text(line.Key("player"), player);
            using var answer = TakeJson(Check(partylog_query(handle, line.Finish(), out var text), text));
            for (answer.Open(); answer.NextField();)
            {
                if (answer.Is("message")) throw new PartylogException(Failure.Input, Read.Text(answer));
                if (answer.Is(field)) return read(answer);
            }
            return null;
        }
    }
}
