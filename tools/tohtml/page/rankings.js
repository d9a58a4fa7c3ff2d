// What costs most in a scene: functions, lines, loops and files.
import { innermostOwn, tally, tallyOwnLines } from './costs.js';
import { entry, once, remembering } from './data.js';
import { tallyLoops } from './loops.js';

/** @import { Frame, Func, Line, Stack } from './model.js' */
/** @import { Cost } from './costs.js' */
/** @import { Scene } from './scene.js' */
/** @template Subject @typedef {{subject: Subject, self: number, total: number, waiting: number}} Ranked */
/** @typedef {{caller: Func, func: Func, period: number, ends: Map<Func, number>}} LibraryCall */

/**
 * @template Subject
 * @param {Scene} scene @param {(stacks: Stack[]) => Map<number, Cost>} costsOf @param {(key: number) => Subject} subjectOf
 * @returns {Ranked<Subject>[]}
 */
function rank({ stacks }, costsOf, subjectOf) {
	const waits = costsOf(stacks.filter(stack => stack.waits));
	return [...costsOf(stacks)]
		.map(([key, { self, total }]) => ({ subject: subjectOf(key), self, total, waiting: waits.get(key)?.total ?? 0 }))
		.sort((a, b) => b.total - a.total);
}

/** The user's lines, each charged with the library code that it calls. @param {Scene} scene */
export function rankOwnLines(scene) {
	return rank(scene, stacks => tallyOwnLines(scene.model, stacks), id => scene.model.lines[id]).filter(row => row.self);
}

/** For each of the user's lines, its calls into libraries and where these end up. @param {Stack[]} stacks */
function libraryCalls(stacks) {
	/** @type {Map<Line, Map<Func, LibraryCall>>} */
	const lines = new Map();
	for (const { frames, period, end } of stacks) {
		const depth = innermostOwn(frames), func = frames[depth + 1]?.func;
		if (depth < 0 || !func)
			continue;
		const call = entry(entry(lines, frames[depth].line, () => new Map()), func,
			() => ({ caller: frames[depth].func, func, period: 0, ends: new Map() }));
		call.period += period;
		if (end && end !== func)
			call.ends.set(end, (call.ends.get(end) ?? 0) + period);
	}
	return lines;
}

export const rankings = remembering(scene => scene.key, (/** @type {Scene} */ scene) => {
	const { model } = scene;
	/** @param {(frame: Frame) => number} keyOf @returns {(stacks: Stack[]) => Map<number, Cost>} */
	const by = keyOf => stacks => tally(model, stacks, keyOf);
	return {
		funcs: once(() => rank(scene, by(frame => frame.func.id), id => model.funcs[id])),
		lines: once(() => rank(scene, by(frame => frame.line.id), id => model.lines[id])),
		own: once(() => rankOwnLines(scene)),
		calls: once(() => libraryCalls(scene.stacks)),
		loops: once(() => tallyLoops(model, scene.stacks).sort((a, b) => b.bodySelf - a.bodySelf)),
		files: once(() => rank(scene, by(frame => frame.line.file.id), id => model.file(id))),
	};
});
