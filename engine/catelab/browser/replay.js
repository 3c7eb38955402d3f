// A slider over a round's iterations, with a button that plays them.

import { h, sign } from "./dom.js";

const STEP = 800; // milliseconds
const LONGEST = 10 * STEP;

export class Replay {
  /** `show` is called with a place on the slider, from 0. */
  constructor(name, show) {
    this.show = show;
    this.slider = h("input", { type: "range", "aria-label": name, min: 0, max: 0, oninput: () => this.slide() });
    this.button = sign("▶", "Play the iterations", () => (this.timer ? this.pause() : this.play(0)));
    this.caption = h("output");
    this.element = h(".replay", this.button, this.slider, this.caption);
  }

  draw(count, at, caption) {
    Object.assign(this.slider, { max: count - 1, value: at, disabled: count < 2, ariaValueText: caption });
    this.button.disabled = count < 2;
    this.caption.textContent = caption;
  }

  slide() {
    this.pause();
    this.show(this.slider.valueAsNumber);
  }

  play(at) {
    const last = Number(this.slider.max);
    if (at > last || !this.element.isConnected) return this.pause();
    this.button.textContent = "❚❚";
    this.timer = setTimeout(() => this.play(at + 1), Math.min(STEP, LONGEST / last));
    this.show(at);
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = null;
    this.button.textContent = "▶";
  }
}
