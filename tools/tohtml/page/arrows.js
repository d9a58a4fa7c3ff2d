// Jump arrows, drawn a row at a time so that a long listing needs only those in sight.

/** @typedef {{from: number, to: number, low: number, high: number, lane: number}} Jump  By row. */

const LANES = 7, LANE_WIDTH = 6, ARROW_WIDTH = LANES * LANE_WIDTH + 14, ARROW_HEIGHT = 20;

/**
 * Short jumps get the inner lanes. One that finds no lane gets -1, and is drawn as two stubs that touch no lane.
 * @param {{index: number, target: number}[]} instructions @returns {Jump[]}
 */
export function layOutJumps(instructions) {
	/** @type {Map<number, number>} */
	const rowOf = new Map();
	instructions.forEach(({ index }, row) => rowOf.set(index, row));
	const taken = Array.from({ length: LANES }, () => new Uint8Array(instructions.length));
	const jumps = instructions.flatMap(({ target }, from) => {
		const to = rowOf.get(target);
		return to === undefined ? [] : [{ from, to, low: Math.min(from, to), high: Math.max(from, to), lane: -1 }];
	}).sort((a, b) => (a.high - a.low) - (b.high - b.low));
	for (const jump of jumps) {
		jump.lane = taken.findIndex(lane => !lane.subarray(jump.low, jump.high + 1).includes(1));
		taken[jump.lane]?.fill(1, jump.low, jump.high + 1);
	}
	return jumps;
}

/** @param {Jump} jump @param {number} row */
export function jumpOutline({ from, to, low, high, lane }, row) {
	const right = ARROW_WIDTH - 1, middle = ARROW_HEIGHT / 2, x = right - 12.5 - lane * LANE_WIDTH;
	if (row !== from && row !== to)
		return `M${x} 0V${ARROW_HEIGHT}`;
	const way = low === high ? 0 : row === low ? 1 : -1;
	if (lane < 0 && row === from)
		return `M${right} ${middle}H${x}v${way * 7}m-3 ${-way * 3}l3 ${way * 3}l3 ${-way * 3}`;
	return `M${right} ${middle}H${x}v${way * (lane < 0 ? 4 : middle)}${row === to ? `M${right - 4} ${middle - 3}l4 3l-4 3` : ''}`;
}

/** @param {Jump[]} jumps @param {number} row */
export function arrowCell(jumps, row) {
	const namespace = 'http://www.w3.org/2000/svg', svg = document.createElementNS(namespace, 'svg');
	svg.setAttribute('width', String(ARROW_WIDTH));
	svg.setAttribute('height', String(ARROW_HEIGHT));
	const passing = jumps.filter(jump =>
		jump.lane < 0 ? jump.low === row || jump.high === row : jump.low <= row && row <= jump.high);
	for (const loops of [false, true]) {
		const outline = passing.filter(jump => (jump.to <= jump.from) === loops).map(jump => jumpOutline(jump, row)).join('');
		if (!outline)
			continue;
		const path = svg.appendChild(document.createElementNS(namespace, 'path'));
		path.setAttribute('d', outline);
		path.classList.toggle('loop', loops);
	}
	return svg;
}
