// How a function's lines and the machine code find each other. The samples decide where there are any, so both show the same costs.
import { linesOf } from './costs.js';
import { entry, remembering } from './data.js';
import { sampledNodes } from './tree.js';

/** @import { Code, Instruction, Origin } from './code.js' */
/** @import { Step } from './costs.js' */
/** @import { Listing } from './listing.js' */
/**
 * @typedef {{id: number, name: string, hasCode: boolean, period: number, rows: Map<number, number>}} Copy  A compiled function
 *   that holds some of a listing's lines. `id` is its func row. Each sample is in the `period` of the innermost copy on its stack.
 *   `rows` has what each row of the listing costs there.
 */

/** The func row of the compiled function that a node lies in. @param {Code} machine @param {number} node */
function hostAt({ owners, model: { tree: { frames, parent } } }, node) {
	while (frames[node].inlined)
		node = parent[node];
	return owners[frames[node].insn] ?? frames[node].func.id;
}

/** `copies` has the costliest first. `sampled` has, by instruction, the rows that its samples count for, outermost first. */
export const sampledCode = remembering((_, listing) => listing, (/** @type {Code} */ machine, /** @type {Listing} */ { kept, func, rowAt }) => {
	/** @type {Map<number, Copy>} */
	const copies = new Map();
	/** @type {Map<number, number[]>} */
	const sampled = new Map();
	/** The nodes of the function above the one in hand. @type {{end: number, copy: Copy}[]} */
	const above = [];
	const { model } = machine, { frames, end } = kept.tree, keys = linesOf(model, func);
	for (const node of sampledNodes(kept).filter(other => keys[other] >= 0)) {
		const { line, insn } = frames[node], row = rowAt(line.file, line.number), id = hostAt(machine, node), total = kept.total[node];
		const copy = entry(copies, id, () => ({ id, name: machine.nameOf(id), hasCode: machine.hosts.has(id), period: 0, rows: new Map() }));
		while (above.length && above[above.length - 1].end <= node)
			above.pop();
		if (above.length)
			above[above.length - 1].copy.period -= total;
		above.push({ end: end[node], copy });
		copy.period += total;
		copy.rows.set(row, (copy.rows.get(row) ?? 0) + total);
		const rows = entry(sampled, insn, () => []);
		if (!rows.includes(row))
			rows.push(row);
	}
	return { copies: [...copies.values()].sort((a, b) => b.period - a.period), sampled };
});

/** The copy in which the row costs most; one with instructions, if any has. @param {Copy[]} copies @param {number} row */
export function copyHolding(copies, row) {
	return copies.filter(({ rows }) => rows.has(row))
		.sort((a, b) => Number(b.hasCode) - Number(a.hasCode) || (b.rows.get(row) ?? 0) - (a.rows.get(row) ?? 0)).at(0);
}

/** Whether the code at that depth was inlined by the path's calls, and not by others. @param {Step[]} path @param {Origin[]} origins @param {number} depth */
function isInlinedBy(path, origins, depth) {
	return !depth || origins.slice(0, depth).reverse().every(({ file, number }, up) => {
		const line = path[path.length - 1 - up]?.line;
		return !line?.number || (line.file === file && line.number === number);
	});
}

/**
 * The rows among the origins of an instruction without samples. A line outside the function's text
 * may be its caller's as well, so there the name decides.
 * @param {Listing} listing @param {Origin[]} origins @param {boolean} isOwnHost  The listing's function is the compiled one.
 */
function rowsAmong({ func, path, rowOf, isElsewhere }, origins, isOwnHost) {
	const rows = origins.map(({ file, number }) => rowOf(file, number));
	const first = rows.findIndex((row, depth) => row >= 0 && isInlinedBy(path, origins, depth) &&
		(!isElsewhere(row) || (depth ? origins[depth].name === func.plain : isOwnHost)));
	return first < 0 ? [] : rows.slice(first).filter(row => row >= 0);
}

/**
 * For each instruction, the listing's rows that it belongs to, outermost first. Inlined code belongs to the line that
 * called it, so it has several where a lambda, or the function itself, was inlined into the function.
 * @param {Code} machine @param {Listing} listing @param {number} host @param {Instruction[]} instructions @param {Origin[][]} origins  Of each.
 */
export function tieToLines(machine, listing, host, instructions, origins) {
	const { sampled } = sampledCode(machine, listing), isOwnHost = machine.model.funcs[host] === listing.func;
	return instructions.map(({ index }, at) => sampled.get(index) ?? rowsAmong(listing, origins[at], isOwnHost));
}
