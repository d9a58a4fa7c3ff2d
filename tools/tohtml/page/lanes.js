// The rows of the timeline: which threads stand alone, and which are folded together.
import { entry } from './data.js';

/** @import { Usage } from './activity.js' */
/** @typedef {{id: string, name: string, members: Usage[], inner: Lane[], idle?: boolean}} Lane  It unfolds to `inner`. */

/** Up to this many rows are shown as they are. */
const MOST_LANES = 8;

/** @param {Usage} usage @returns {Lane} */
function threadLane(usage) {
	const { index, name, tid } = usage.track;
	return { id: `t${index}`, name: tid ? `${name || 'thread'} ${tid}` : 'no thread id', members: [usage], inner: [] };
}

/** @param {string} id @param {(count: number) => string} nameOf @param {Lane[]} inner @returns {Lane} */
function foldedLane(id, nameOf, inner) {
	const members = inner.flatMap(lane => lane.members);
	return { id, name: nameOf(members.length), members, inner };
}

/** The busiest first; if they are many, by pool. @param {Usage[]} threads */
function pooledLanes(threads) {
	/** @type {Map<string | Usage, Lane[]>} */
	const pools = new Map();
	for (const usage of [...threads].sort((a, b) => b.sums[0] - a.sums[0]))
		entry(pools, threads.length > MOST_LANES ? usage.track.pool : usage, () => []).push(threadLane(usage));
	/** @param {Lane} lane */
	const running = lane => lane.members.reduce((sum, { sums }) => sum + sums[0], 0);
	return [...pools].map(([pool, inner]) => inner.length > 1 ? foldedLane(`p${inner[0].id}`, count => `${count} × ${pool}`, inner) : inner[0])
		.sort((a, b) => running(b) - running(a));
}

/** The main thread first, and those that only wait last. @param {Usage[]} threads @returns {Lane[]} */
export function arrangeLanes(threads) {
	const idle = threads.filter(({ track }) => track.idle), busy = threads.filter(({ track }) => !track.idle);
	const lanes = [...pooledLanes(busy.filter(({ track }) => track.main)), ...pooledLanes(busy.filter(({ track }) => !track.main))];
	if (lanes.length > MOST_LANES + 1)
		lanes.push(foldedLane('rest', count => `${count} more threads`, lanes.splice(MOST_LANES)));
	if (idle.length)
		lanes.push({ ...foldedLane('idle', count => `${count} only waiting`, pooledLanes(idle)), idle: true });
	return lanes;
}
