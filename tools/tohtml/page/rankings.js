// What costs most in a scene: functions, lines, loops and files.
import { tally, tallyOwnLines } from './costs.js';
import { entry, once, remembering } from './data.js';
import { sourceLoops, tallyLoops } from './loops.js';

/** @import { Frame, Func, Line } from './model.js' */
/** @import { Cost } from './costs.js' */
/** @import { Scene } from './scene.js' */
/** @import { Samples } from './tree.js' */
/** @template Subject @typedef {{subject: Subject, self: number, total: number, waiting: number}} Ranked */
/** @typedef {{caller: Func, func: Func, period: number, ends: Map<string, number>}} LibraryCall */

/**
 * @template Subject
 * @param {Scene} scene @param {(samples: Samples) => Map<number, Cost>} costsOf @param {(key: number) => Subject} subjectOf
 * @returns {Ranked<Subject>[]}
 */
function rank(scene, costsOf, subjectOf) {
	const waits = scene.event.hasWaits ? costsOf(scene.waits()) : null;
	return [...costsOf(scene)]
		.map(([key, { self, total }]) => ({ subject: subjectOf(key), self, total, waiting: waits?.get(key)?.total ?? 0 }))
		.sort((a, b) => b.total - a.total);
}

/** The user's lines, each charged with the library code that it calls. @param {Scene} scene */
export function rankOwnLines(scene) {
	return rank(scene, tallyOwnLines, id => scene.model.lines[id]).filter(row => row.self);
}

/** For each of the user's lines, its calls into libraries and where these end up, each by name. @param {Scene} scene */
function libraryCalls({ model, periods, tree: { frames, parent, own } }) {
	/** @type {Map<Line, Map<string, LibraryCall>>} */
	const lines = new Map();
	for (let stack = 0; stack < periods.length; stack++) {
		const period = periods[stack], leaf = model.leaves[stack];
		if (!period || leaf < 0 || own[leaf] < 0 || own[leaf] === leaf)
			continue;
		let callee = leaf;
		while (parent[callee] !== own[leaf])
			callee = parent[callee];
		const { func } = frames[callee], { func: caller, line } = frames[own[leaf]], end = model.strings[model.ends[stack]];
		const call = entry(entry(lines, line, () => new Map()), func.plain, () => ({ caller, func, period: 0, ends: new Map() }));
		call.period += period;
		if (end)
			call.ends.set(end, (call.ends.get(end) ?? 0) + period);
	}
	return lines;
}

export const rankings = remembering(scene => scene.key, (/** @type {Scene} */ scene) => {
	const { model } = scene;
	/** @param {(frame: Frame) => number} keyOf @returns {(samples: Samples) => Map<number, Cost>} */
	const by = keyOf => samples => tally(model, samples, model.tree.keys(keyOf));
	return {
		funcs: once(() => rank(scene, by(frame => frame.func.id), id => model.funcs[id])),
		lines: once(() => rank(scene, by(frame => frame.line.id), id => model.lines[id])),
		own: once(() => rankOwnLines(scene)),
		calls: once(() => libraryCalls(scene)),
		loops: once(() => sourceLoops(tallyLoops(model, scene))),
		files: once(() => rank(scene, by(frame => frame.line.file.id), id => model.file(id))),
	};
});
