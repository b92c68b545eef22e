import type {Invite, Match, Party, Push, Ticket} from './types.js';

/** What the server has told one player: their party, invites both ways, ticket and match. */
export class PlayerState {
  isKnown = false;
  party: Party | null = null;
  ticket: Ticket | null = null;
  match: Match | null = null;
  readonly invites = new Map<number, Invite>();

  /** Returns whether the push is of a kind that changes the state. */
  applyPush(push: Push): boolean {
    switch (push.type) {
      case 'sync':
        if (push.reset) {
          this.invites.clear();
          this.ticket = null;
          this.match = null;
        }
        this.party = push.party;
        this.isKnown = true;
        return true;
      case 'presence':
        if (this.party?.id === push.party) {
          const online = new Set(push.online);
          const members = this.party.members.map(member =>
            member.online === online.has(member.id) ? member : {...member, online: !member.online},
          );
          this.party = {...this.party, members};
        }
        return true;
      case 'invited':
        this.invites.set(push.invite.id, push.invite);
        return true;
      case 'invite_sync':
        if (push.invite) this.invites.set(push.id, push.invite);
        else this.invites.delete(push.id);
        return true;
      case 'invite_ended':
        this.invites.delete(push.invite.id);
        return true;
      case 'ticket_sync':
        this.ticket = push.ticket;
        return true;
      case 'match_sync':
        this.match = push.match;
        return true;
      case 'match_confirmed':
        if (this.match) this.match = {...this.match, confirmed: push.confirmed};
        return true;
      default:
        return false;
    }
  }
}
