// A box of the flame graph is known by its chain: the functions from the root of the stack down to it.
import { outermost } from './tree.js';

/** @import { Func, Model } from './model.js' */
/** @import { Samples } from './tree.js' */
/** @typedef {{funcs: Func[], folded: boolean}} Chain  If folded, the first of a run of library frames stands for them all. */

/** Whether folding hides the function below that caller. Waits stay in sight. @param {Func} caller @param {Func} func */
function foldsInto(caller, func) {
	return caller.system && func.system && !func.waits;
}

/** @param {Func[]} stack  Outermost first. */
export function foldLibraries(stack) {
	return stack.filter((func, depth) => !depth || !foldsInto(stack[depth - 1], func));
}

/** The nodes that are drawn below that one. @param {Samples} samples @param {number} node @param {boolean} folded */
export function nodesBelow(samples, node, folded) {
	const { frames, end } = samples.tree;
	return outermost(samples, node + 1, end[node], below => !folded || !foldsInto(frames[node].func, frames[below].func));
}

/** The nodes at which the chain ends. @param {Samples} all @param {Chain} chain */
export function matchChain(all, { funcs, folded }) {
	return funcs.reduce((nodes, func, row) => (row ? nodes.flatMap(node => nodesBelow(all, node, folded)) : nodes)
		.filter(node => all.tree.frames[node].func === func), all.roots);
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
