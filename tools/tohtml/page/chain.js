// A box of the flame graph is known by its chain: the functions from the root of the stack down to it.

/** @import { Frame, Func, Model } from './model.js' */
/** @typedef {{funcs: Func[], folded: boolean}} Chain  If folded, the first of a run of library frames stands for them all. */

/** The depth of the frame that is drawn below that one. Waits stay in sight. @param {Frame[]} frames @param {number} depth @param {boolean} folded */
export function depthBelow(frames, depth, folded) {
	let below = depth + 1;
	if (folded && depth >= 0 && frames[depth].func.system)
		while (below < frames.length && frames[below].func.system && !frames[below].func.waits)
			below++;
	return below;
}

/** The depth at which the chain ends in this stack, or -1. @param {Frame[]} frames @param {Chain} chain */
export function matchChain(frames, { funcs, folded }) {
	let depth = -1;
	for (const func of funcs) {
		depth = depthBelow(frames, depth, folded);
		if (frames[depth]?.func !== func)
			return -1;
	}
	return depth;
}

/** As f.ID.ID if folded, or else a.ID.ID. @param {Chain} chain */
export function encodeChain({ funcs, folded }) {
	return [folded ? 'f' : 'a', ...funcs.map(func => func.id)].join('.');
}

/** @param {Model} model @param {string} text @returns {Chain | undefined} */
export function decodeChain(model, text) {
	const funcs = text.split('.').slice(1).map(id => model.funcs[Number(id)]);
	return /^[fa](\.\d+)*$/.test(text) && funcs.every(Boolean) ? { funcs, folded: text[0] === 'f' } : undefined;
}
