import type {Answer, Invite, Party, Push, Ticket} from './types.js';

/** What the server has told one player: their party, their invites both ways, and their ticket. */
export class PlayerState {
  party: Party | null = null;
  ticket: Ticket | null = null;
  readonly invites = new Map<number, Invite>();

  // In a cluster an answer can overtake the pushes before it, which must not undo it.
  #partyPosition = 0;

  /** Returns whether the answer was news. */
  applyAnswer({ok, repeated, position = 0, party = null}: Answer): boolean {
    if (!ok || repeated || position <= this.#partyPosition) return false;
    this.#setParty(party, position);
    return true;
  }

  /** Returns whether the push is of a kind that changes the state. */
  applyPush(push: Push): boolean {
    const isCurrent = push.position >= this.#partyPosition;
    switch (push.type) {
      case 'sync':
        if (push.reset) {
          this.invites.clear();
          this.ticket = null;
        }
        if (isCurrent || push.reset) this.#setParty(push.party, push.position);
        return true;
      case 'presence':
        if (isCurrent && this.party?.id === push.party) {
          const members = this.party.members.map(member => ({
            ...member,
            online: push.online.includes(member.id),
          }));
          this.#setParty({...this.party, members}, push.position);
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

  #setParty(party: Party | null, position: number): void {
    this.party = party;
    this.#partyPosition = position;
  }
}
