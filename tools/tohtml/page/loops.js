// The loops of the machine code: what they cost under a selection, and the rows that show them.
import { entry, remembering, unpack } from './data.js';
import { costCell, el, link, placeName } from './dom.js';
import { pathHref } from './route.js';
import { countOnce, sampledNodes } from './tree.js';

/** @import { Step } from './costs.js' */
/** @import { Listing } from './listing.js' */
/** @import { Func, Model, SourceFile } from './model.js' */
/** @import { Scene } from './scene.js' */
/** @import { Samples } from './tree.js' */
/**
 * @typedef {{id: number, source: number, host: number, outer: ?Loop, depth: number, file: SourceFile, first: number, last: number,
 *   facts: string, lasting: string, lastWord: string, holders: string[], reasons: Remark[]}} Loop  `host` is the func row of its
 *   compiled function. Those that the compiler made of one loop have the same `source`. `lasting` is the facts that hold for any part of the samples.
 *   A library's loop is placed at the user's line that called it, and `holders` names the inlined functions between the two.
 * @typedef {{loop: Loop, self: number, total: number, bodySelf: number, bodyTotal: number, until: number, parts?: LoopCost[]}} LoopCost
 *   The body is what lies outside nested loops.
 * @typedef {{text: string, missed: boolean}} Remark
 */

export const loopsOf = remembering(model => model, (/** @type {Model} */ model) => {
	const { source, func, outer, depth, file, first, last, facts, lasting, lastWord } = unpack(model.data.loops);
	const spans = unpack(model.data.spans), reasons = unpack(model.data.reasons), holders = unpack(model.data.loopHolders), { strings } = model;
	/** @type {Loop[]} */
	const all = Array.from(func, (host, id) => ({ id, source: source[id], host, outer: null, depth: depth[id], file: model.file(file[id]),
		first: first[id], last: last[id], facts: strings[facts[id]], lasting: strings[lasting[id]], lastWord: strings[lastWord[id]], holders: [], reasons: [] }));
	reasons.loop.forEach((id, i) => all[id].reasons.push({ text: strings[reasons.text[i]], missed: reasons.missed[i] > 0 }));
	holders.loop.forEach((id, i) => all[id].holders.push(strings[holders.plain[i]]));
	// An outer loop is less deep, so following them ends even if the stream was edited.
	for (const loop of all)
		loop.outer = all[outer[loop.id]]?.depth < loop.depth ? all[outer[loop.id]] : null;
	const innermost = new Int32Array(spans.last.reduce((end, last) => Math.max(end, last + 1), 0)).fill(-1);
	spans.loop.forEach((id, i) => innermost.fill(id, spans.first[i], spans.last[i] + 1));
	/** @param {number} insn @returns {?Loop} */
	const at = insn => insn >= 0 && insn < innermost.length && innermost[insn] >= 0 ? all[innermost[insn]] : null;
	return { all, at };
});

const allRemarks = remembering(model => model, (/** @type {Model} */ model) => {
	const { file, line, text, missed } = unpack(model.data.remarks);
	return Array.from(file, (id, i) => ({ file: model.file(id), number: line[i], text: model.strings[text[i]], missed: missed[i] > 0 }));
});

/** @param {?Loop} inner @param {Loop} loop */
export function liesIn(inner, loop) {
	while (inner && inner !== loop)
		inner = inner.outer;
	return inner === loop;
}

/** @param {LoopCost[]} costs  By loop. @param {Samples} samples @param {number} node @param {?Loop} innermost */
function tallyLoopsAt(costs, samples, node, innermost) {
	for (let loop = innermost; loop; loop = loop.outer) {
		const cost = costs[loop.id] ??= { loop, self: 0, total: 0, bodySelf: 0, bodyTotal: 0, until: 0 };
		cost.self += samples.self[node];
		cost.bodySelf += loop === innermost ? samples.self[node] : 0;
		if (countOnce(cost, samples, node) && loop === innermost)
			cost.bodyTotal += samples.total[node];
	}
}

/** The loops with cost, each once a sample, as loopannot counts them. @param {Model} model @param {Samples} samples */
export function tallyLoops(model, samples) {
	const { all, at } = loopsOf(model), { frames } = samples.tree, nodes = sampledNodes(samples);
	/** @type {LoopCost[]} */
	const costs = new Array(all.length);
	for (let i = 0; i < nodes.length; i++)
		tallyLoopsAt(costs, samples, nodes[i], at(frames[nodes[i]].insn));
	return costs.filter(Boolean);
}

/** The parts of each source loop as one, ranked as the other reports rank them. @param {LoopCost[]} costs @returns {LoopCost[]} */
export function sourceLoops(costs) {
	/** @type {Map<number, LoopCost[]>} */
	const groups = new Map();
	/** @param {LoopCost} a @param {LoopCost} b */
	const byBody = (a, b) => b.bodySelf - a.bodySelf || b.total - a.total;
	for (const cost of [...costs].sort(byBody))
		entry(groups, cost.loop.source, () => []).push(cost);
	return [...groups.values()].map(parts => {
		// A part inside another is in that one's sums already.
		const outermost = parts.filter(({ loop }) => !parts.some(other => liesIn(loop.outer, other.loop)));
		/** @param {LoopCost[]} some @param {'self' | 'total' | 'bodySelf'} figure */
		const sum = (some, figure) => some.reduce((total, part) => total + part[figure], 0);
		return { ...parts[0], parts, bodySelf: sum(parts, 'bodySelf'), self: sum(outermost, 'self'), total: sum(outermost, 'total') };
	}).sort(byBody);
}

/** Those written in the function or compiled into it, under its path; outer ones first. `row` is where one starts, or -1. */
export const loopsIn = remembering((_, listing) => listing, (/** @type {Model} */ model, /** @type {Listing} */ { kept, func, rowOf }) =>
	tallyLoops(model, kept).map(cost => ({ ...cost, row: rowOf(cost.loop.file, cost.loop.first) }))
		.filter(({ loop, row }) => model.funcs[loop.host] === func || row >= 0 || loop.holders.includes(func.plain))
		.sort((a, b) => a.loop.depth - b.loop.depth || b.total - a.total));

/** The function in whose text the loop stands. @param {Model} model @param {Loop} loop @returns {Func} */
export function loopHolder(model, { file, first, last, host }) {
	const line = first > 0 && [...file.lines.values()].find(({ number }) => number >= first && number <= Math.max(first, last));
	return line ? line.func : model.funcs[host];
}

/** @param {Loop} loop */
export function loopPlace({ file, first, last }) {
	return placeName(file.path, first) + (last > first ? `-${last}` : '');
}

/** Iterations and the last word come from all samples. @param {Scene} scene @param {Step[]} path */
function showsAllSamples({ options }, path) {
	return path.length < 2 && !options;
}

/** @param {Scene} scene @param {Step[]} path @param {Loop} loop */
export function loopFacts(scene, path, { facts, lasting }) {
	return showsAllSamples(scene, path) ? facts : lasting;
}

/** Where the instructions contradict the compiler. @param {Scene} scene @param {Step[]} path @param {Loop} loop @returns {Remark[]} */
function lastWordOn(scene, path, { lastWord }) {
	return lastWord && showsAllSamples(scene, path) ? [{ text: lastWord, missed: true }] : [];
}

/** The first few remarks that explain a loop. @param {Scene} scene @param {Step[]} path @param {Loop} loop @returns {Remark[]} */
export function reasonsFor(scene, path, loop) {
	const { remarksShown } = scene.model.data.thresholds, more = loop.reasons.length - remarksShown;
	return [...loop.reasons.slice(0, remarksShown), ...more > 0 ? [{ text: `${more} more, beside their lines`, missed: false }] : [],
		...lastWordOn(scene, path, loop)];
}

/** By row: the compiler's remarks, and the last word on the loops that start there. @param {Scene} scene @param {Listing} listing */
export function remarksIn(scene, listing) {
	/** @type {Map<number, Remark[]>} */
	const remarks = new Map();
	for (const remark of allRemarks(scene.model))
		entry(remarks, listing.rowOf(remark.file, remark.number), () => []).push(remark);
	for (const { loop, row } of loopsIn(scene.model, listing))
		entry(remarks, row, () => []).push(...lastWordOn(scene, listing.path, loop));
	return remarks;
}

/** What may be missing, and how to get remarks. @param {Scene} scene */
export function loopCaveats({ model, event }) {
	const caveats = unpack(model.data.loopCaveats);
	return [...caveats.text].filter((_, i) => caveats.event[i] === event.index).map(id => model.strings[id]);
}

/** @param {Step[]} path @param {Loop} loop */
export function loopHref(path, loop) {
	return pathHref(path, { view: 'assembly', copy: loop.host, loop: loop.id });
}

/** An outer loop always costs the most, so bodies are compared. @param {Model} model @param {Listing} listing */
export function hottestLoopLink(model, listing) {
	const [hottest] = [...loopsIn(model, listing)].sort((a, b) => b.bodyTotal - a.bodyTotal);
	if (!hottest)
		return null;
	const anchor = link(loopHref(listing.path, hottest.loop), 'Hottest loop', `${loopPlace(hottest.loop)} (L)`);
	anchor.className = 'hottest-loop';
	return anchor;
}

/** @param {Scene} scene @param {Listing} listing @param {LoopCost} cost */
export function loopRow(scene, { path, whole }, { loop, self, total }) {
	const facts = loopFacts(scene, path, loop);
	return Object.assign(el('div', 'row loop', costCell('span', self, whole), costCell('span', total, whole), el('span', 'place', 'loop'),
		el('span', 'text', link(loopHref(path, loop), loopPlace(loop)), ` ${facts}`)), { title: facts });
}

/** @param {Remark} remark */
export function remarkRow({ text, missed }) {
	return Object.assign(el('div', `row remark${missed ? ' missed' : ''}`, el('span', 'text', text)), { title: text });
}
