// The rules of periodagg: which samples a focus keeps, and what they cost.
import { matchChain } from './chain.js';
import { entry, remembering } from './data.js';
import { countOnce, outermost, sampledNodes, under } from './tree.js';

/** @import { Chain } from './chain.js' */
/** @import { Frame, Func, Line, Model } from './model.js' */
/** @import { Samples } from './tree.js' */
/**
 * @typedef {{self: number, inlined: number, total: number, until: number, leaf: number}} Cost
 * @typedef {{line: ?Line, func: Func, chain?: Chain}} Step  A function, called directly from that line of
 *   the last step. A first step may have a chain, and is then only that box of the flame graph.
 * @typedef {{func: Func, line: Line, inlined: boolean, total: number, until: number}} Call
 */

/** What has no line is no one place: there, only the calls of `holder` count. @param {Frame} frame @param {Line} line @param {Func} holder */
function isOnLine(frame, line, holder) {
	return frame.line === line && (line.number > 0 || frame.func === holder);
}

/** @param {Samples} samples @param {Step} step */
function matchFirstStep(samples, { func, chain }) {
	const { frames } = samples.tree;
	return chain ? matchChain(samples, chain) : outermost(samples, 0, frames.length, node => frames[node].func === func);
}

/** The first nodes below `after` that the step leads to. @param {Samples} samples @param {number} after @param {Step} step */
function matchStep(samples, after, { line, func }) {
	const { frames, parent, end } = samples.tree;
	return outermost(samples, after + 1, end[after],
		node => frames[node].func === func && (!line || isOnLine(frames[parent[node]], line, frames[after].func)));
}

/**
 * As --focus FUNCTION, and then --focus LINE --callee FUNCTION for each further step. The roots are where the path ends.
 * @param {Samples} all @param {Step[]} path
 */
export function keep(all, [first, ...steps]) {
	return under(all, steps.reduce((roots, step) => roots.flatMap(root => matchStep(all, root, step)), matchFirstStep(all, first)));
}

/** @typedef {{other: Frame, samples: Samples, keys: Int32Array, costs: Map<number, Cost>, byKey: Cost[]}} Tally  `byKey` is a faster way to `costs`. */

/** @param {Tally} sums @param {number} node @param {number} root */
function tallyNode({ other, samples, keys, costs, byKey }, node, root) {
	const { frames, parent } = samples.tree, self = samples.self[node], isOther = frames[node] === other;
	if (keys[node] >= 0 && (!isOther || self)) {
		const cost = byKey[keys[node]] ??= entry(costs, keys[node], noCost);
		if (isOther)
			cost.total += self;
		else
			countOnce(cost, samples, node);
		cost.self += self;
		cost.leaf = node;
	}
	for (let inner = node; self && inner > root && frames[inner].inlined; inner = parent[inner]) {
		const cost = keys[parent[inner]] >= 0 && byKey[keys[parent[inner]]];
		if (cost && cost.leaf !== node) {
			cost.leaf = node;
			cost.inlined += self;
		}
	}
}

/**
 * Cost by key, each key once a sample.
 * @param {Model} model @param {Samples} samples @param {Int32Array} keys  By node; one below 0 is passed over.
 */
export function tally({ other, keyLimit }, samples, keys) {
	/** @type {Tally} */
	const sums = { other, samples, keys, costs: new Map(), byKey: new Array(keyLimit) }, nodes = sampledNodes(samples);
	for (let i = 0, root = nodes[0]; i < nodes.length; i++) {
		root = nodes[i] < samples.tree.end[root] ? root : nodes[i];
		tallyNode(sums, nodes[i], root);
	}
	return sums.costs;
}

/** `leaf` is the last node whose own samples were counted. @returns {Cost} */
function noCost() {
	return { self: 0, inlined: 0, total: 0, until: 0, leaf: -1 };
}

/** Cost by line of the user's, where self is charged to the innermost such line. @param {Samples} samples */
export function tallyOwnLines(samples) {
	const { frames, own } = samples.tree;
	/** @type {Map<number, Cost>} */
	const costs = new Map();
	for (const node of sampledNodes(samples)) {
		if (own[node] >= 0) {
			const cost = entry(costs, frames[own[node]].line.id, noCost);
			countOnce(cost, samples, node);
			cost.self += samples.self[node];
		}
	}
	return costs;
}

/** @param {Map<number, Call>} calls @param {number} key @param {Func} func @param {Line} line @param {boolean} inlined */
function callFor(calls, key, func, line, inlined) {
	const call = entry(calls, key, () => ({ func, line, inlined, total: 0, until: 0 }));
	call.inlined &&= inlined;
	return call;
}

/** @param {Map<number, Call>} calls */
function costliestFirst(calls) {
	return [...calls.values()].sort((a, b) => b.total - a.total);
}

/** By node, its line if that is one of the function's or lies within its text, as a lambda's do; or else -1. */
export const linesOf = remembering((_, func) => func, (/** @type {Model} */ model, /** @type {Func} */ func) => {
	const isWithin = model.lines.map(({ file, number }) => file === func.file && number >= func.first && number <= func.last);
	for (const frame of model.frames)
		isWithin[frame.line.id] ||= frame.func === func;
	return model.tree.keys(frame => (frame.line.number ? isWithin[frame.line.id] : frame.func === func) ? frame.line.id : -1);
});

/** @param {Model} model @param {Samples} kept @param {Func} func */
export function tallyLinesOf(model, kept, func) {
	return tally(model, kept, linesOf(model, func));
}

/** The lines of the function that call something, each with what it calls. @param {Model} model @param {Samples} kept @param {Func} func */
export function callsByLine(model, kept, func) {
	/** @type {Map<Line, Map<number, Call>>} */
	const lines = new Map(), keys = linesOf(model, func), { frames, parent, end } = kept.tree, nodes = sampledNodes(kept);
	for (let i = 0, root = nodes[0]; i < nodes.length; i++) {
		const node = nodes[i], callee = frames[node];
		root = node < end[root] ? root : node;
		if (node > root && keys[parent[node]] >= 0 && callee !== model.other) {
			const { line } = frames[parent[node]];
			countOnce(callFor(entry(lines, line, () => new Map()), callee.func.id, callee.func, line, callee.inlined), kept, node);
		}
	}
	return new Map([...lines].map(([line, calls]) => [line, costliestFirst(calls)]));
}

/** The lines that call the function, its own among them. @param {Model} model @param {Samples} kept @param {Func} func */
export function callersOf(model, kept, func) {
	/** @type {Map<number, Call>} */
	const callers = new Map();
	const { frames, parent } = kept.tree;
	/** @param {number} callee @param {number} node  Whose samples pass through it. */
	const count = (callee, node) => {
		const caller = frames[callee].func === func && parent[callee] >= 0 && frames[parent[callee]];
		if (caller && caller !== model.other)
			countOnce(callFor(callers, caller.line.id * model.funcs.length + caller.func.id, caller.func, caller.line, frames[callee].inlined), kept, node);
	};
	const nodes = sampledNodes(kept), roots = new Set(kept.roots);
	for (const node of nodes.filter(other => frames[other].func === func))
		for (let callee = node; callee >= 0; callee = roots.has(node) ? parent[callee] : -1)
			count(callee, node);
	return costliestFirst(callers);
}
