using System.Collections.Generic;
using System.Linq;

namespace Partylog.Client
{
    /// <summary>What the server has told one player. What it has handed out never changes: each push makes new values.</summary>
    internal sealed class PlayerState
    {
        internal bool IsKnown;
        internal Party? Party;
        internal Ticket? Ticket;
        internal MatchView? Match;
        internal readonly SortedDictionary<InviteId, PendingInvite> Invites = new();

        /// <summary>Returns whether the push is of a kind that changes the state.</summary>
        internal bool Apply(Push push)
        {
            switch (push)
            {
                case Pushes.Sync sync:
                    if (sync.Reset) (Ticket, Match) = (null, null);
                    if (sync.Reset) Invites.Clear();
                    (Party, IsKnown) = (sync.Party, true);
                    break;
                case Pushes.Presence presence when presence.Party == Party?.Id:
                    Party = Party.Copy();
                    Party.Members = WithPresence(Party.Members, presence.Online, areOnline: true);
                    break;
                case Pushes.Invited invited:
                    Invites[invited.Invite.Id] = invited.Invite;
                    break;
                case Pushes.InviteSync sync:
                    if (sync.Invite != null) Invites[sync.Id] = sync.Invite;
                    else Invites.Remove(sync.Id);
                    break;
                case Pushes.InviteEnded ended:
                    Invites.Remove(ended.Invite.Id);
                    break;
                case Pushes.TicketSync sync:
                    Ticket = sync.Ticket;
                    break;
                case Pushes.MatchSync sync:
                    Match = sync.Match;
                    break;
                case Pushes.MatchConfirmed confirmed when Match != null:
                    Match = Match.Copy();
                    Match.Confirmed = confirmed.Confirmed;
                    break;
                default:
                    return false;
            }
            return true;
        }

        /// <summary>Null unless the change builds on the party that is here.</summary>
        internal Party? PartyAfter(Change change)
        {
            var next = change.Party;
            if (Party == null || Party.Id != next.Id || Party.Version != change.Since) return null;
            var members = new List<Member>(Party.Members);
            if (change.heldLeft != null) members.RemoveAll(member => change.Left.Contains(member.Id));
            foreach (var member in next.Members)
            {
                int place = members.FindIndex(old => old.Id == member.Id);
                if (place < 0)
                {
                    members.Add(member);
                    continue;
                }
                member.heldData = Patched(members[place].heldData, member.heldData);
                member.heldHostData = Patched(members[place].heldHostData, member.heldHostData);
                members[place] = member;
            }
            next.Members = change.Offline != null ? WithPresence(members, change.Offline, areOnline: false) : members;
            next.heldData = Patched(Party.heldData, next.heldData);
            next.heldHostData = Patched(Party.heldHostData, next.heldHostData);
            next.heldTags = Patched(Party.heldTags, next.heldTags);
            return next;
        }

        /// <summary>The members who are not listed get the opposite.</summary>
        private static List<Member> WithPresence(List<Member> members, List<string> listed, bool areOnline)
        {
            var ids = listed.ToHashSet();
            return members.ConvertAll(member =>
            {
                if (member.Online == (ids.Contains(member.Id) == areOnline)) return member;
                var copy = member.Copy();
                copy.Online = !member.Online;
                return copy;
            });
        }

        private static Dictionary<string, string>? Patched(Dictionary<string, string>? old, Dictionary<string, string>? changes)
        {
            if (changes == null) return old;
            Dictionary<string, string> map = old != null ? new(old) : new();
            foreach (var (key, value) in changes)
            {
                if (value.Length > 0) map[key] = value;
                else map.Remove(key);
            }
            return map;
        }
    }

    public sealed partial class Party
    {
        internal Party Copy() => (Party)MemberwiseClone();
    }

    public sealed partial class Member
    {
        internal Member Copy() => (Member)MemberwiseClone();
    }

    public sealed partial class MatchView
    {
        internal MatchView Copy() => (MatchView)MemberwiseClone();
    }
}
