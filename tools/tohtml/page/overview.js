// The first view: the totals, what costs most, and the flame graph.
import { amount, el, eventAmount, link, noteList, percent, plural, withPeriod } from './dom.js';
import { flameSection, markFound } from './flame.js';
import { heapSections } from './heap.js';
import { loopFacts, loopHolder } from './loops.js';
import { loopPhrase, overviewTables } from './ranked.js';
import { rankings } from './rankings.js';
import { tableTabs } from './table.js';
import { waitSections } from './waits.js';

/** @import { LoopCost } from './loops.js' */
/** @import { Scene } from './scene.js' */

/** @param {Scene} scene @param {LoopCost} hottest */
function hottestLoopLine(scene, hottest) {
	const { href, text, title } = loopPhrase(scene, hottest);
	return el('p', '', 'Hottest loop: ', Object.assign(link(href(), text, title), { className: 'hottest-loop' }),
		` in ${loopHolder(scene.model, hottest.loop).plain}, ${percent(hottest.bodySelf, scene.period)}`,
		el('span', 'faint', ` ${loopFacts(scene, [], hottest.loop)}`));
}

/** @param {Scene} scene */
function gapSection({ event, options }) {
	/** @param {string} title @param {typeof event.gaps} gaps @param {boolean} open */
	const list = (title, gaps, open) => gaps.length > 0 && Object.assign(el('details', '',
		el('summary', '', `${title} (${gaps.length})`, options && el('span', 'faint', ' over all times and threads')),
		...gaps.map(gap => el('p', 'gap',
			el('strong', '', `${percent(gap.period, event.period)} ${gap.reason}: `), el('span', 'code', gap.subject),
			gap.count > 1 && ` and ${gap.count - 1} more`, el('br'), el('span', 'faint', gap.advice)))), { open });
	return el('div', '',
		list('Gaps in your code, and their cures', event.gaps.filter(gap => gap.own), event.coverage !== ''),
		list('Other code without lines or text', event.gaps.filter(gap => !gap.own), false));
}

/** Whose time a sum of wall-clock time is, and how it divides. @param {Scene} scene */
function wallPhrase({ model, event, selection, waits, period }) {
	const { from, to } = selection.range ?? { from: 0, to: Infinity }, picked = new Set(selection.tracks);
	const threads = model.activity.usage(event.index).filter(({ track, curves }) =>
		(!picked.size || picked.has(track)) && curves.some(curve => curve.subarray(from, to).some(Boolean)));
	const waiting = waits().period;
	return `${threads.length > 1 ? `, summed over ${threads.length} threads` : ''}: ` +
		`${amount(period - waiting, event.unit)} on CPU, ${amount(waiting, event.unit)} waiting`;
}

/** @param {Scene} scene */
function totalsLine(scene) {
	const { model, event, options, period, count } = scene, selection = `${model.data.selection} ${options}`.trim();
	return el('p', 'totals', model.data.command && el('strong', '', `${model.data.command}, `),
		withPeriod(el('strong', '', `${event.title}: ${eventAmount(period, event)}`), period),
		event.isSampled && ` in ${plural(count, 'sample')}`, event.hasWaits && wallPhrase(scene), !options && event.coverage && `; ${event.coverage}`, '.',
		selection && ` ${options ? 'The selection is' : `Selected by ${selection}:`} ${percent(period, event.all)} of the recording.`,
		options && model.data.selection && ` The page was made with${model.data.selection}.`);
}

/** @param {Scene} scene */
export function overview(scene) {
	const [hottest] = rankings(scene).loops();
	const { command, heap } = scene.model.data;
	return el('div', '', heap ? el('p', 'totals', el('strong', '', command && `${command}: `), heap.headline) : totalsLine(scene),
		...scene.model.data.usage.map(line => el('p', 'usage', line)),
		!heap && hottest?.bodySelf > 0 && hottestLoopLine(scene, hottest),
		noteList(scene.model.data.notes), gapSection(scene), waitSections(scene.model),
		heap ? el('div', '', heapSections(scene.model, heap),
			el('h2', '', 'The chosen event ', scene.event.runs > 1 && el('span', 'faint', `(means over ${scene.event.runs} runs)`)), totalsLine(scene)) : null,
		tableTabs(overviewTables(scene), () => markFound(document)), flameSection(scene));
}
