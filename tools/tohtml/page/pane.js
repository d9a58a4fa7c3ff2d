// A scrolling list of any length, of which only the rows in sight exist.
import { el } from './dom.js';

/** As --row in page.css. */
const ROW_HEIGHT = 20, SPARE_ROWS = 3;

export class Pane {
	/**
	 * Rows come and go, so the pane itself holds the focus, and its keys move a mark.
	 * @param {string} name @param {number} count @param {(index: number) => HTMLElement} makeRow @param {(rows: number) => void} move
	 */
	constructor(name, count, makeRow, move) {
		this.marked = -1;
		this.count = count;
		this.makeRow = makeRow;
		/** @type {Map<number, HTMLElement>} */
		this.rows = new Map();
		this.canvas = el('div');
		this.canvas.style.height = `${count * ROW_HEIGHT}px`;
		this.element = Object.assign(el('div', 'pane', this.canvas),
			{ id: name, role: 'group', ariaLabel: name, tabIndex: 0, onscroll: () => this.draw() });
		this.element.dataset.scroll = name;
		this.element.onkeydown = event => {
			const page = Math.floor(this.element.clientHeight / ROW_HEIGHT) - 1;
			const rows = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: count, Home: -count }[event.key];
			if (!rows || event.altKey || event.ctrlKey || event.metaKey)
				return;
			event.preventDefault();
			if (Math.abs(rows) > 1)
				this.element.scrollTop += rows * ROW_HEIGHT;
			move(rows);
		};
		new ResizeObserver(() => this.draw()).observe(this.element);
	}

	draw() {
		const { scrollTop, clientHeight } = this.element;
		const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
		const end = Math.min(this.count, Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + SPARE_ROWS);
		for (const [index, row] of this.rows) {
			if (index < first || index >= end) {
				row.remove();
				this.rows.delete(index);
			}
		}
		// Backwards, so that each row can go before its successor and copied text is in order.
		for (let index = end - 1; index >= first; index--) {
			if (this.rows.has(index))
				continue;
			const row = this.canvas.insertBefore(this.makeRow(index), this.rows.get(index + 1) ?? null);
			row.style.top = `${index * ROW_HEIGHT}px`;
			row.classList.toggle('marked', index === this.marked);
			this.rows.set(index, row);
		}
	}

	/** @param {number} index  Or -1. */
	mark(index) {
		this.rows.get(this.marked)?.classList.remove('marked');
		this.marked = index;
		this.rows.get(index)?.classList.add('marked');
	}

	/** Scrolls to the row, unless it is in sight. @param {number} index */
	reveal(index) {
		const { scrollTop, clientHeight } = this.element, top = index * ROW_HEIGHT;
		if (index >= 0 && (top < scrollTop || top + ROW_HEIGHT > scrollTop + clientHeight))
			this.element.scrollTop = top - clientHeight / 2;
		this.draw();
	}
}
