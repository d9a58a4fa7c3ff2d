// A profile of the heap: its size over time, and the tables of the other reports.
import { viewSection } from './diff.js';
import { amount, el } from './dom.js';
import { pathHref } from './route.js';

/** @import { Heap, ViewRow } from './data.js' */
/** @import { Model } from './model.js' */

/** @param {Heap} heap */
function heapCurve({ step, bytes, remark }) {
	const most = Math.max(...bytes);
	const bars = bytes.map((size, index) => {
		const bar = Object.assign(el('div'), { title: `${amount(size, 'bytes')} from ${amount(index * step, 'ns')}` });
		bar.style.height = `${most && 100 * size / most}%`;
		return bar;
	});
	return el('section', 'heap', el('h2', '', 'Heap ', el('span', 'faint', `(${remark})`)),
		el('div', 'faint', amount(most, 'bytes')),
		Object.assign(el('div', 'curve', ...bars), { role: 'img', ariaLabel: `The heap over time, at most ${amount(most, 'bytes')}` }),
		el('div', 'ends faint', el('span', '', '0'), el('span', '', amount(step * bytes.length, 'ns'))));
}

/** The address of the row's line in the source, with its table's event. @param {Model} model @param {string} event @param {ViewRow} row */
export function rowHref(model, event, row) {
	const line = model.lines.find(({ file, number }) => file.path === row.file && number === row.line);
	return line ? pathHref([{ line: null, func: line.func }], { line: line.id, event }) : '';
}

/** @param {Model} model @param {Heap} heap */
export function heapSections(model, heap) {
	return el('div', '', heap.bytes.length > 0 && heapCurve(heap),
		...heap.views.filter(view => view.rows.length).map(view => viewSection(view, row => rowHref(model, view.event, row))));
}
