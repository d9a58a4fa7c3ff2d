// The profile as objects: functions, lines, and stacks expanded through their inlined calls.
import { Activity } from './activity.js';
import { entry, unpack } from './data.js';
import { Tree } from './tree.js';

/**
 * @typedef {{id: number, path: string, doubt: string, text: Map<number, string>,
 *   lines: Map<number, Line>}} SourceFile
 * @typedef {{id: number, file: SourceFile, number: number, func: Func}} Line
 * @typedef {{id: number, name: string, plain: string, dso: string, file: SourceFile, line: number,
 *   system: boolean, waits: boolean, lambda: boolean, first: number, last: number}} Func  One definition, with all its
 *   instantiations. Its text is first..last; both are 0 if that is not known.
 * @typedef {{func: Func, line: Line, inlined: boolean, own: boolean, insn: number}} Frame
 */

export class Model {
	/** @param {import('./data.js').ProfileData} data */
	constructor(data) {
		this.data = data;
		this.strings = data.strings;
		/** @type {Map<number, SourceFile>} */
		this.files = new Map();
		/** @type {Line[]} */
		this.lines = [];
		this.activity = new Activity(data);
		/** By func row; the instantiations of a definition share one object. */
		this.funcs = this.readFuncs();
		this.other = this.makeOther();
		const framesOfAddr = this.readLocs(), { leaf, end } = unpack(data.stacks);
		this.frames = framesOfAddr.flat();
		this.tree = new Tree(unpack(data.nodes), framesOfAddr);
		/** By stack: its last node, and the name of the function where the library call of the user's innermost line ends up. */
		this.leaves = Int32Array.from(leaf, at => at < 0 ? -1 : this.tree.innermost[at]);
		this.ends = end;
		this.readSources();
		/** Above the id of any file, function, line or instruction. */
		this.keyLimit = Math.max(this.strings.length + 1, this.funcs.length, this.lines.length,
			data.insns.cells.length / data.insns.columns.split(' ').length);
	}

	/** @param {number} id  The path's index in the string table. @returns {SourceFile} */
	file(id) {
		return entry(this.files, id, () =>
			({ id, path: this.strings[id] ?? '[other]', doubt: '', text: new Map(), lines: new Map() }));
	}

	/** @param {SourceFile} file @param {number} number @param {Func} func @returns {Line} */
	line(file, number, func) {
		const line = entry(file.lines, number, () => {
			const fresh = { id: this.lines.length, file, number, func };
			this.lines.push(fresh);
			return fresh;
		});
		// A line's cost is that of the function in which a lambda stands, not the lambda's.
		if (line.func.lambda && !func.lambda)
			line.func = func;
		return line;
	}

	readFuncs() {
		const { name, plain, dso, file, line, definition, system, waits, lambda } = unpack(this.data.funcs);
		/** @type {Func[]} */
		const funcs = [];
		definition.forEach((first, id) => funcs.push(funcs[first] ?? {
			id, name: this.strings[name[id]], plain: this.strings[plain[id]] || this.strings[name[id]],
			dso: this.strings[dso[id]], file: this.file(file[id]), line: line[id],
			system: system[id] > 0, waits: waits[id] > 0, lambda: lambda[id] > 0, first: 0, last: 0,
		}));
		return funcs;
	}

	/** The frame for code that --dso does not break down. @returns {Frame} */
	makeOther() {
		const file = this.file(this.strings.length);
		const func = { id: this.funcs.length, name: file.path, plain: file.path, dso: '', file,
			line: 0, system: true, waits: false, lambda: false, first: 0, last: 0 };
		this.funcs.push(func);
		return { func, line: this.line(file, 0, func), inlined: false, own: false, insn: -1 };
	}

	/** For each address its frames, innermost first. */
	readLocs() {
		const { addr, func, file, line, own } = unpack(this.data.locs);
		const { insn } = unpack(this.data.addrs);
		/** @type {Frame[][]} */
		const frames = Array.from(insn, () => []);
		addr.forEach((at, i) => frames[at].push({
			func: this.funcs[func[i]],
			line: this.line(this.file(file[i]), line[i], this.funcs[func[i]]),
			inlined: addr[i + 1] === at,
			own: own[i] > 0,
			insn: insn[at],
		}));
		return [...frames, [this.other]];
	}

	readSources() {
		const files = unpack(this.data.files);
		files.file.forEach((id, i) => { this.file(id).doubt = this.strings[files.doubt[i]]; });
		const lines = unpack(this.data.lines);
		lines.file.forEach((id, i) => this.file(id).text.set(lines.line[i], this.strings[lines.text[i]]));
		const extents = unpack(this.data.extents);
		extents.func.forEach((index, i) => {
			const func = this.funcs[index];
			if (!func.file.id)
				func.file = this.file(extents.file[i]);
			if (func.file.id !== extents.file[i])
				return;
			func.first = Math.min(func.first || Infinity, extents.first[i]);
			func.last = Math.max(func.last, extents.last[i]);
		});
	}

	/** With the period of each stack. @param {number} event  Its index. @param {import('./activity.js').Selection} selection */
	samples(event, selection = { range: null, tracks: [] }) {
		const { periods, counts } = this.activity.sum(event, selection);
		return { ...this.tree.sum(this.leaves, periods, counts), periods };
	}
}
