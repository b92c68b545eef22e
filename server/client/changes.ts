import type {Change, Member, Party, Push} from './types.js';

type TextMap = Record<string, string>;
type MapName = 'data' | 'host_data' | 'tags';

/** `next`, whose maps hold only changes, with those applied to the maps of `old`. */
function patched<Holder extends Party | Member>(
  old: Holder | undefined,
  next: Holder,
  names: MapName[],
): Holder {
  const whole: Holder & {[name in MapName]?: TextMap} = {...next};
  for (const name of names) {
    const [before, changes] = [old, next].map(holder => (holder as Party | undefined)?.[name]);
    const map = changes
      ? Object.fromEntries(Object.entries({...before, ...changes}).filter(([, value]) => value))
      : before;
    if (map && Object.keys(map).length > 0) whole[name] = map;
    else delete whole[name];
  }
  return whole;
}

/** The `sync` that `change` stands for; null unless it builds on `party`. */
export function syncOf(
  party: Party | null,
  {since, left, offline, ...change}: Change,
): Push | null {
  if (party?.id !== change.party.id || party.version !== since) return null;
  const members = new Map(party.members.map(member => [member.id, member]));
  for (const id of left ?? []) members.delete(id);
  for (const member of change.party.members)
    members.set(member.id, patched(members.get(member.id), member, ['data', 'host_data']));
  const away = offline && new Set(offline);
  const withPresence = (member: Member): Member =>
    away ? {...member, online: !away.has(member.id)} : member;
  return {
    ...change,
    type: 'sync',
    party: {
      ...patched(party, change.party, ['data', 'host_data', 'tags']),
      members: [...members.values()].map(withPresence),
    },
  };
}
