// The machine code: each function's instructions, and where each came from.
import { unpack } from './data.js';

/** @import { Model, SourceFile } from './model.js' */
/**
 * @typedef {{file: SourceFile, number: number, name: string}} Origin  A line, in the inlined
 *   function of that name; the outermost has no name.
 * @typedef {{index: number, start: string, offset: number, target: number}} Instruction
 */

export class Code {
	/** @param {Model} model */
	constructor(model) {
		this.model = model;
		this.pieces = unpack(model.data.pieces);
		this.insns = unpack(model.data.insns);
		this.sites = unpack(model.data.sites);
		this.names = unpack(model.data.funcs).name;
		/** The func rows that have instructions. */
		this.hosts = new Set(this.pieces.func);
		/** For each instruction, its func row: instantiations have code of their own. */
		this.owners = new Int32Array(this.insns.text.length);
		this.pieces.func.forEach((func, i) => this.owners.fill(func, this.pieces.first[i], this.pieces.first[i + 1]));
	}

	/** @param {number} host  A func row. */
	nameOf(host) {
		return this.model.strings[this.names[host]] ?? this.model.funcs[host].name;
	}

	/** Outermost first. @param {number} index */
	originsOf(index) {
		const { insns, sites, model } = this;
		const origins = [{ file: model.file(insns.file[index]), number: insns.line[index], name: '' }];
		for (let site = insns.site[index]; site >= 0; site = sites.outer[site]) {
			origins[0].name = model.strings[sites.plain[site]];
			origins.unshift({ file: model.file(sites.file[site]), number: sites.line[site], name: '' });
		}
		return origins;
	}

	/** @param {Instruction} instruction */
	describe({ index, start, offset }) {
		return { address: (BigInt(`0x${start}`) + BigInt(offset)).toString(16),
			text: this.model.strings[this.insns.text[index]], origins: this.originsOf(index) };
	}

	/** @param {number} host  A func row. @returns {Instruction[]} */
	instructionsOf(host) {
		const { insns, pieces, model } = this, all = [];
		for (let piece = 0; piece < pieces.func.length; piece++) {
			if (pieces.func[piece] !== host)
				continue;
			const start = model.strings[pieces.start[piece]];
			let offset = 0;
			for (let index = pieces.first[piece]; index < (pieces.first[piece + 1] ?? insns.text.length); index++) {
				offset += insns.step[index];
				all.push({ index, start, offset, target: insns.target[index] });
			}
		}
		return all;
	}
}
