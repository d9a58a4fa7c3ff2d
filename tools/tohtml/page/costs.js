// The rules of periodagg: which samples a focus keeps, and what they cost.
import { entry } from './data.js';

/** @import { Frame, Func, Line, Model, Stack } from './model.js' */
/**
 * @typedef {{self: number, inlined: number, total: number, stamp: number}} Cost
 * @typedef {{line: ?Line, func: Func}} Step  A function, reached from that line of the last step.
 * @typedef {{stacks: Stack[], depths: number[], period: number, count: number}} Kept  The samples
 *   that match a path, each with the depth of the frame that matched its end.
 * @typedef {{func: Func, line: Line, inlined: boolean, total: number, stamp: number}} Call
 */

/** @param {Frame[]} frames @param {number} after @param {Step} step @returns {number} -1 for none. */
function matchStep(frames, after, { line, func }) {
	let depth = after;
	if (line)
		while (depth < frames.length && frames[depth].line !== line)
			depth++;
	for (depth++; depth < frames.length; depth++)
		if (frames[depth].func === func)
			return depth;
	return -1;
}

/** Foci match greedily, in order, as a subsequence. @param {Stack[]} stacks @param {Step[]} path */
export function keep(stacks, path) {
	/** @type {Kept} */
	const kept = { stacks: [], depths: [], period: 0, count: 0 };
	for (const stack of stacks) {
		let depth = -1;
		for (let step = 0; step < path.length && (step === 0 || depth >= 0); step++)
			depth = matchStep(stack.frames, depth, path[step]);
		if (depth < 0)
			continue;
		kept.stacks.push(stack);
		kept.depths.push(depth);
		kept.period += stack.period;
		kept.count += stack.count;
	}
	return kept;
}

/**
 * Cost by key, each key once a sample. A frame whose key is below 0 is passed over.
 * @param {Model} model @param {Stack[]} stacks @param {(frame: Frame) => number} keyOf
 */
export function tally(model, stacks, keyOf) {
	/** @type {Map<number, Cost>} */
	const costs = new Map();
	// Every frame of every stack comes by here on a click; an array is much faster than the map.
	/** @type {Cost[]} */
	const byKey = new Array(model.keyLimit);
	for (let stamp = 0; stamp < stacks.length; stamp++) {
		const { frames, period } = stacks[stamp], leaf = frames.length - 1;
		// Innermost first, so that a key's first role is its strongest.
		for (let depth = leaf, inLeaf = true; depth >= 0; inLeaf &&= frames[depth].inlined, depth--) {
			const key = frames[depth] === model.other && depth < leaf ? -1 : keyOf(frames[depth]);
			if (key < 0)
				continue;
			let cost = byKey[key];
			if (!cost)
				costs.set(key, cost = byKey[key] = { self: 0, inlined: 0, total: 0, stamp: -1 });
			if (cost.stamp === stamp)
				continue;
			cost.stamp = stamp;
			cost.total += period;
			cost.self += depth === leaf ? period : 0;
			cost.inlined += depth < leaf && inLeaf ? period : 0;
		}
	}
	return costs;
}

/** @param {Map<number, Call>} calls @param {number} key @param {Call} seen  In one stack. */
function countCall(calls, key, seen) {
	const call = calls.get(key);
	if (!call) {
		calls.set(key, seen);
	} else if (call.stamp !== seen.stamp) {
		call.total += seen.total;
		call.stamp = seen.stamp;
	}
}

/** @param {Map<number, Call>} calls */
function dearestFirst(calls) {
	return [...calls.values()].sort((a, b) => b.total - a.total);
}

/**
 * The lines on which the function was seen, each with what it calls there.
 * @param {Model} model @param {Kept} kept @param {Func} func
 */
export function callsByLine(model, kept, func) {
	/** @type {Map<Line, Map<number, Call>>} */
	const lines = new Map();
	kept.stacks.forEach(({ frames, period }, stamp) => {
		for (let depth = kept.depths[stamp]; depth < frames.length; depth++) {
			if (frames[depth].func !== func)
				continue;
			const { line } = frames[depth], callee = frames[depth + 1];
			const calls = entry(lines, line, () => new Map());
			if (callee && callee !== model.other)
				countCall(calls, callee.func.id, { func: callee.func, line, inlined: callee.inlined, total: period, stamp });
		}
	});
	return new Map([...lines].map(([line, calls]) => [line, dearestFirst(calls)]));
}

/** The lines that call the end of the path. @param {Model} model @param {Kept} kept */
export function callersOf(model, kept) {
	/** @type {Map<number, Call>} */
	const callers = new Map();
	kept.stacks.forEach(({ frames, period }, stamp) => {
		const depth = kept.depths[stamp], caller = frames[depth - 1];
		if (caller && caller !== model.other)
			countCall(callers, caller.line.id * model.funcs.length + caller.func.id,
				{ func: caller.func, line: caller.line, inlined: frames[depth].inlined, total: period, stamp });
	});
	return dearestFirst(callers);
}
