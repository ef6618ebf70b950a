// The screenshot with its lattice. It lights the cells of one group, and lets a box be dragged.

const ACCENT = "#ff2d95";

// A cell's width and height: the usual distance to the nearest neighbour along each axis, whatever the layout.
function cellSize(cells, fallback) {
  const some = cells.slice(0, 300).map((cell) => cell.centre);
  return [0, 1].map((axis) => {
    const gaps = some.map((from) =>
      Math.min(...some.map((to) => {
        const [along, aside] = [Math.abs(to[axis] - from[axis]), Math.abs(to[1 - axis] - from[1 - axis])];
        return along > aside ? along : Infinity;
      })),
    );
    const usual = gaps.sort((a, b) => a - b)[gaps.length >> 1];
    return Number.isFinite(usual) ? usual : fallback[axis];
  });
}

export class PictureView {
  constructor(canvas, onCell) {
    Object.assign(this, { canvas, onCell, adjusting: false, dragged: null, lit: new Set() });
    new ResizeObserver(() => this.draw()).observe(canvas);
    canvas.onpointerdown = (event) => this.press(event);
    canvas.onpointermove = (event) => this.drag(event);
    canvas.onpointerup = () => (this.anchor = null);
    canvas.onmousedown = (event) => event.preventDefault(); // keeps the keyboard where onCell put it
  }

  async show(number, shot, cells) {
    const image = Object.assign(new Image(), { src: `shot-${number}.png` });
    await image.decode();
    const [rows, columns] = shot.shape;
    const box = shot.box ?? [0, 0, image.width, image.height];
    Object.assign(this, { image, box, cells, size: cellSize(cells, [box[2] / columns, box[3] / rows]), dragged: null });
    this.draw();
  }

  // The part of the picture that is shown, and how it lies on the canvas.
  frame() {
    const margin = 1.2 * Math.max(...this.size);
    const [x, y, width, height] = this.adjusting
      ? [0, 0, this.image.width, this.image.height]
      : [this.box[0] - margin, this.box[1] - margin, this.box[2] + 2 * margin, this.box[3] + 2 * margin];
    const scale = Math.min(this.canvas.clientWidth / width, this.canvas.clientHeight / height);
    const left = (this.canvas.clientWidth - width * scale) / 2 - x * scale;
    return { scale, left, top: (this.canvas.clientHeight - height * scale) / 2 - y * scale };
  }

  point(event) {
    const { scale, left, top } = this.frame();
    const inside = (value, limit) => Math.min(Math.max(value, 0), limit);
    return [inside((event.offsetX - left) / scale, this.image.width), inside((event.offsetY - top) / scale, this.image.height)];
  }

  press(event) {
    const point = this.point(event);
    if (this.adjusting) {
      this.anchor = point;
      this.canvas.setPointerCapture(event.pointerId);
      return;
    }
    const cell = this.cells.find(({ centre }) => centre.every((v, i) => Math.abs(v - point[i]) <= this.size[i] / 2));
    if (cell) this.onCell(cell);
  }

  drag(event) {
    if (!this.anchor) return;
    const [[x, y], [u, v]] = [this.anchor, this.point(event)];
    this.dragged = [Math.min(x, u), Math.min(y, v), Math.abs(x - u), Math.abs(y - v)];
    this.draw();
  }

  draw() {
    if (!this.image) return;
    const { canvas, size: [width, height] } = this;
    const { scale, left, top } = this.frame();
    const ratio = devicePixelRatio;
    [canvas.width, canvas.height] = [canvas.clientWidth * ratio, canvas.clientHeight * ratio];
    const pen = canvas.getContext("2d");
    pen.setTransform(scale * ratio, 0, 0, scale * ratio, left * ratio, top * ratio);
    pen.drawImage(this.image, 0, 0);
    const outline = (boxes, colour, thickness) => {
      [pen.strokeStyle, pen.lineWidth] = [colour, thickness / scale];
      pen.beginPath();
      for (const box of boxes) pen.rect(...box);
      pen.stroke();
    };
    const boxOf = ({ centre: [x, y] }) => [x - width / 2, y - height / 2, width, height];
    outline(this.cells.map(boxOf), "#00aaeb99", 1);
    if (this.adjusting) return outline([this.dragged ?? this.box], ACCENT, 2.5);
    outline(this.cells.filter((cell) => this.lit.has(cell.look)).map(boxOf), ACCENT, 2.5);
  }
}
