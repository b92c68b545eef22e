// An example: a whole lobby on one page. Players write the names and messages, so each goes into
// the page as text, and never as markup.

import {Client, type Answer, type Command, type Listing, type Member} from './client.js';

let client: Client;

const byId = (id: string): HTMLElement => document.getElementById(id)!;

function shown<Given extends Pick<Answer, 'message'>>(answer: Given): Given {
  byId('problem').textContent = answer.message ?? '';
  return answer;
}

function button(label: string, command: Command): HTMLElement {
  const onclick = (): Promise<Answer> => client.run(command).then(shown);
  return Object.assign(document.createElement('button'), {textContent: label, onclick});
}

function row(text: string, ...buttons: HTMLElement[]): HTMLElement {
  const item = document.createElement('li');
  item.append(text, ...buttons);
  return item;
}

function onSubmit(id: string, handle: (fields: Record<string, string>) => void): void {
  const form = byId(id) as HTMLFormElement;
  form.onsubmit = event => {
    event.preventDefault();
    handle(
      Object.fromEntries([...new FormData(form)].map(([key, text]) => [key, `${text}`.trim()])),
    );
    form.reset();
  };
}

const leads = (): boolean => client.party?.leader === client.player;

function memberRow({id, name, online, ready}: Member): HTMLElement {
  const notes = [id === client.party?.leader && 'leader', ready && 'ready', !online && 'offline'];
  const text = [name ?? id, ...notes.filter(Boolean)].join(' · ');
  if (!leads() || id === client.player) return row(text);
  return row(
    text,
    button('Promote', {do: 'promote', target: id}),
    button('Kick', {do: 'kick', target: id}),
  );
}

function actions(): HTMLElement[] {
  const {party} = client;
  if (!party) return [button('Open a party', {do: 'create', access: 'open', listed: true})];
  const ready = party.members.some(member => member.id === client.player && member.ready);
  const own = [
    button(ready ? 'Not ready' : 'Ready', {do: 'set_ready', ready: !ready}),
    button('Leave', {do: 'leave'}),
  ];
  if (!leads()) return own;
  if (party.state !== 'idle') return [...own, button('Stop queueing', {do: 'cancel_queue'})];
  const settings = {min_count: 2, max_count: 8};
  return [
    ...own,
    button('Ready check', {do: 'start_ready_check'}),
    button('Queue', {do: 'queue', settings}),
  ];
}

function offers(): HTMLElement[] {
  const invites = client.invites.map(({id: invite, from, to}) =>
    to === client.player
      ? row(
          `${from} invites you`,
          button('Accept', {do: 'accept', invite}),
          button('Decline', {do: 'decline', invite}),
        )
      : row(`You invited ${to}`, button('Revoke', {do: 'revoke', invite})),
  );
  const requests = (leads() ? client.party!.requests : []).map(target =>
    row(
      `${target} asks to join`,
      button('Approve', {do: 'approve', target}),
      button('Reject', {do: 'reject', target}),
    ),
  );
  return [...invites, ...requests];
}

function listingRow({id: party, leader, access, size, max_size}: Listing): HTMLElement {
  const join =
    access === 'request'
      ? button('Ask to join', {do: 'ask_to_join', party})
      : button('Join', {do: 'enter', party});
  return row(`${leader} · ${size} of ${max_size}`, join);
}

function status(): string {
  const {isOnline, player, party, ticket} = client;
  if (!isOnline) return 'Connecting…';
  if (party?.ready_check) return 'Are you ready?';
  if (ticket) return ticket.match ? `You are in match ${ticket.match}.` : 'Looking for a match…';
  return `Signed in as ${player}.`;
}

function render(): void {
  byId('status').textContent = status();
  byId('sign-in').hidden = client.player !== null;
  byId('lobby').hidden = client.player === null;
  byId('finder').hidden = client.party !== null;
  byId('chat').hidden = client.party === null;
  byId('members').replaceChildren(...(client.party?.members ?? []).map(memberRow));
  byId('actions').replaceChildren(...actions());
  byId('offers').replaceChildren(...offers());
}

onSubmit('sign-in', ({url, token}) => {
  client?.close();
  client = new Client({url, token});
  client.on('change', render);
  client.on('offline', cause => (byId('problem').textContent = cause));
  client.on('sync', ({cause, reset}) => {
    if (reset) byId('problem').textContent = '';
    if (cause) byId('messages').replaceChildren();
    if (cause === 'kicked' || cause === 'banned')
      byId('problem').textContent = `You were ${cause}.`;
  });
  client.on('message', ({from, message}) => byId('messages').append(row(`${from}: ${message}`)));
});

onSubmit('invite', ({target}) => client.run({do: 'invite', target}).then(shown));

onSubmit('say', async ({text}) => {
  if (shown(await client.say(text)).ok) byId('messages').append(row(`${client.player}: ${text}`));
});

byId('search').onclick = async () => {
  const {parties = []} = shown(await client.ask({ask: 'find'}));
  byId('found').replaceChildren(
    ...(parties.length ? parties.map(listingRow) : [row('There are none.')]),
  );
};
