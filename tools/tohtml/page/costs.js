// The rules of periodagg: which samples a focus keeps, and what they cost.
import { matchChain } from './chain.js';
import { entry, remembering } from './data.js';

/** @import { Chain } from './chain.js' */
/** @import { Frame, Func, Line, Model, Stack } from './model.js' */
/**
 * @typedef {{self: number, inlined: number, total: number, stamp: number}} Cost
 * @typedef {{line: ?Line, func: Func, chain?: Chain}} Step  A function, called directly from that line of
 *   the last step. A first step may have a chain, and is then only that box of the flame graph.
 * @typedef {{stacks: Stack[], depths: number[], period: number, count: number}} Kept  The samples
 *   that match a path, each with the depth of the frame that matched its end.
 * @typedef {{func: Func, line: Line, inlined: boolean, total: number, stamp: number}} Call
 */

/** What has no line is no one place: there, only the calls of `holder` count. @param {Frame} frame @param {Line} line @param {Func} holder */
function isOnLine(frame, line, holder) {
	return frame.line === line && (line.number > 0 || frame.func === holder);
}

/** The first frame past `after` that the step leads to, or -1. @param {Frame[]} frames @param {number} after @param {Step} step */
function matchStep(frames, after, { line, func, chain }) {
	if (chain)
		return matchChain(frames, chain);
	for (let depth = after + 1; depth < frames.length; depth++)
		if (frames[depth].func === func && (!line || isOnLine(frames[depth - 1], line, frames[after].func)))
			return depth;
	return -1;
}

/** As --focus FUNCTION, and then --focus LINE --callee FUNCTION for each further step. @param {Stack[]} stacks @param {Step[]} path */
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
 * @param {number[]} [depths]  For each stack, the outermost frame that counts.
 */
export function tally(model, stacks, keyOf, depths) {
	/** @type {Map<number, Cost>} */
	const costs = new Map();
	// Every frame of every stack comes by here on a click; an array is much faster than the map.
	/** @type {Cost[]} */
	const byKey = new Array(model.keyLimit);
	for (let stamp = 0; stamp < stacks.length; stamp++) {
		const { frames, period } = stacks[stamp], leaf = frames.length - 1, outermost = depths?.[stamp] ?? 0;
		// Innermost first, so that a key's first role is its strongest.
		for (let depth = leaf, inLeaf = true; depth >= outermost; inLeaf &&= frames[depth].inlined, depth--) {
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

/** The depth of the innermost frame on a line of the user's, or -1. @param {Frame[]} frames */
export function innermostOwn(frames) {
	let depth = frames.length - 1;
	while (depth >= 0 && !frames[depth].own)
		depth--;
	return depth;
}

/** Cost by line of the user's, where self is charged to the innermost such line. @param {Model} model @param {Stack[]} stacks */
export function tallyOwnLines(model, stacks) {
	const costs = tally(model, stacks, frame => frame.own ? frame.line.id : -1);
	for (const cost of costs.values())
		cost.self = 0;
	for (const { frames, period } of stacks) {
		const depth = innermostOwn(frames);
		const cost = depth >= 0 && costs.get(frames[depth].line.id);
		if (cost)
			cost.self += period;
	}
	return costs;
}

/** @param {Map<number, Call>} calls @param {number} key @param {Call} seen  In one stack. */
function countCall(calls, key, seen) {
	const call = calls.get(key);
	if (!call) {
		calls.set(key, seen);
		return;
	}
	call.total += call.stamp === seen.stamp ? 0 : seen.total;
	call.stamp = seen.stamp;
	call.inlined &&= seen.inlined;
}

/** @param {Map<number, Call>} calls */
function costliestFirst(calls) {
	return [...calls.values()].sort((a, b) => b.total - a.total);
}

/** A lambda shares lines with the function around it. */
const linesOf = remembering((_, func) => func, (/** @type {Model} */ model, /** @type {Func} */ func) => {
	const lines = new Set(model.framesOfAddr.flat().filter(frame => frame.func === func).map(frame => frame.line));
	for (const [number, line] of func.file.lines)
		if (number >= func.first && number <= func.last)
			lines.add(line);
	return lines;
});

/**
 * The lines of the function, and those within its text, each with what it calls there.
 * @param {Model} model @param {Kept} kept @param {Func} func
 */
export function callsByLine(model, kept, func) {
	/** @type {Map<Line, Map<number, Call>>} */
	const lines = new Map();
	const own = linesOf(model, func);
	kept.stacks.forEach(({ frames, period }, stamp) => {
		for (let depth = kept.depths[stamp]; depth < frames.length; depth++) {
			const { line } = frames[depth], callee = frames[depth + 1];
			if (frames[depth].func !== func && !(line.number > 0 && own.has(line)))
				continue;
			const calls = entry(lines, line, () => new Map());
			if (callee && callee !== model.other)
				countCall(calls, callee.func.id, { func: callee.func, line, inlined: callee.inlined, total: period, stamp });
		}
	});
	return new Map([...lines].map(([line, calls]) => [line, costliestFirst(calls)]));
}

/** The lines that call the function, its own among them. @param {Model} model @param {Kept} kept @param {Func} func */
export function callersOf(model, kept, func) {
	/** @type {Map<number, Call>} */
	const callers = new Map();
	kept.stacks.forEach(({ frames, period }, stamp) => {
		for (let depth = 1; depth < frames.length; depth++) {
			const caller = frames[depth - 1];
			if (frames[depth].func === func && caller !== model.other)
				countCall(callers, caller.line.id * model.funcs.length + caller.func.id,
					{ func: caller.func, line: caller.line, inlined: frames[depth].inlined, total: period, stamp });
		}
	});
	return costliestFirst(callers);
}
