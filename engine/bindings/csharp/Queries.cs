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
            one[Encoder.GetBytes(player, one)] = 0;
            two[Encoder.GetBytes(other, two)] = 0;
            return partylog_same_party(handle, ref one[0], ref two[0]) == 1;
        }

        public Party? PartyOf(string player) => Ask("party_of", player)["party"] is { } party ? Read.Party(party) : null;

        public Ticket? TicketOf(string player) => Ask("ticket", player)["ticket"] is { } ticket ? Read.Ticket(ticket) : null;

        public List<PendingInvite> InvitesTo(string player) => Read.List(Read.PendingInvite)(Ask("invites", player)["received"]!);

        public List<PendingInvite> InvitesFrom(string player) => Read.List(Read.PendingInvite)(Ask("invites", player)["sent"]!);

        /// <summary>The queue, for a matchmaker.</summary>
        public List<Entry> Entries() => Read.List(Read.Entry)(Ask("entries", null)["entries"]!);

        /// <summary>
        /// The listed parties that have all the <paramref name="tags"/> and enough free seats, and that
        /// <paramref name="player"/> can join. For the next page, pass the last id as <paramref name="after"/>.
        /// </summary>
        public List<Listing> Find(
            IReadOnlyDictionary<string, string>? tags = null, int seats = 1, string? player = null, int limit = 20, PartyId after = 0)
        {
            var search = new Fields { ["seats"] = Write.Int(seats), ["limit"] = Write.Int(limit), ["after"] = Write.PartyId(after) };
            if (tags != null) search["tags"] = Write.Map<string>(Write.Text)(tags);
            return Read.List(Read.Listing)(Ask("find", player, search)["parties"]!);
        }

        public EngineStats Stats() => Read.EngineStats(Json.Parse(Check(partylog_stats(handle, out var text), text)!));

        /// <summary>
        /// <c>partylog_read</c>: history, <c>why</c> and the like, from JSON to JSON. It can take seconds, so
        /// call it in <c>Task.Run</c>. The log may be open meanwhile.
        /// </summary>
        public static string ReadLog(string directory, string request) =>
            Check(partylog_read(Utf8Path(directory), Utf8(request), out var text), text)!;

        private Json Ask(string question, string? player, Fields? line = null)
        {
            line ??= new Fields();
            line["ask"] = Write.Text(question);
            if (player != null) line["player"] = Write.Text(player);
            var answer = Json.Parse(Check(partylog_query(handle, Utf8(line.ToString()), out var text), text)!);
            return answer["message"] is { } flaw ? throw new PartylogException(Failure.Input, Read.Text(flaw)) : answer;
        }
    }
}
