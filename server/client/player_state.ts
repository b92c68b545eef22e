import type {Invite, Party, Push, Ticket} from './types.js';

/** What the server has told one player: their party, their invites both ways, and their ticket. */
export class PlayerState {
  party: Party | null = null;
  ticket: Ticket | null = null;
  readonly invites = new Map<number, Invite>();

  /** Returns whether the push is of a kind that changes the state. */
  applyPush(push: Push): boolean {
    switch (push.type) {
      case 'sync':
        if (push.reset) {
          this.invites.clear();
          this.ticket = null;
        }
        this.party = push.party;
        return true;
      case 'presence':
        if (this.party?.id === push.party) {
          const members = this.party.members.map(member => ({
            ...member,
            online: push.online.includes(member.id),
          }));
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
      default:
        return false;
    }
  }
}
