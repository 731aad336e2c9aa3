// A drawing that fits its frame until the user zooms, and that can then be scrolled or dragged.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const [MIN_SCALE, MAX_SCALE, STEP] = [0.02, 3, 1.3];
/** A drawing that would have to be smaller than this starts at `READABLE_SCALE` instead. */
const [SMALLEST_FIT, READABLE_SCALE] = [0.35, 0.8];

interface Size {
  width: number;
  height: number;
}

interface Props extends Size {
  /** The point to keep in view. */
  focus?: { x: number; y: number };
  children: ComponentChildren;
}

export function Zoomable({ width, height, focus, children }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState<Size>({ width, height });
  const [chosen, choose] = useState<number | "fit">();
  const fit = Math.min(1, room.width / width, room.height / height);
  const scale = chosen === "fit" ? fit : (chosen ?? (fit < SMALLEST_FIT ? READABLE_SCALE : fit));
  /** The point of the drawing that was in the middle when the zoom began. */
  const middle = useRef<Props["focus"]>(undefined);

  function zoom(factor: number): void {
    const { scrollLeft, scrollTop, scrollWidth, scrollHeight } = frame.current as HTMLElement;
    middle.current = {
      x: (width * (scrollLeft + room.width / 2)) / scrollWidth,
      y: (height * (scrollTop + room.height / 2)) / scrollHeight,
    };
    choose(Math.min(Math.max(scale * factor, MIN_SCALE), MAX_SCALE));
  }

  useLayoutEffect(() => {
    const element = frame.current as HTMLElement;
    // The outer size, since scroll bars that come and go with the scale must not change it.
    const measure = () => setRoom({ width: element.offsetWidth - 1, height: element.offsetHeight - 1 });
    const observer = new ResizeObserver(measure);
    measure();
    observer.observe(element, { box: "border-box" });
    return () => observer.disconnect();
  }, []);

  // `scrollIntoView` would also scroll a page that embeds this one.
  useLayoutEffect(() => {
    const element = frame.current as HTMLElement;
    const point = middle.current ?? focus;
    if (!point) return;
    const [left, top] = [point.x * scale - room.width / 2, point.y * scale - room.height / 2];
    const isInView =
      Math.abs(left - element.scrollLeft) < room.width * 0.4 && Math.abs(top - element.scrollTop) < room.height * 0.4;
    if (middle.current || !isInView) element.scrollTo(left, top);
    middle.current = undefined;
  }, [scale, room, focus?.x, focus?.y]);

  return (
    <>
      <div class="zoom">
        <button type="button" aria-label="Zoom out" onClick={() => zoom(1 / STEP)}>
          −
        </button>
        <button type="button" aria-label="Zoom in" onClick={() => zoom(STEP)}>
          +
        </button>
        <button type="button" onClick={() => choose("fit")}>
          Fit
        </button>
        <small>↻ in a loop · dashed: back edge</small>
      </div>
      <div
        ref={frame}
        class="zoom-frame"
        onWheel={(event) => {
          // A pinch on a touchpad comes as this too.
          if (!event.ctrlKey && !event.metaKey) return;
          event.preventDefault();
          zoom(STEP ** Math.max(-1, Math.min(1, -event.deltaY / 50)));
        }}
        onPointerMove={({ currentTarget, pointerType, buttons, movementX, movementY, offsetX, offsetY, target }) => {
          const isOnScrollBar =
            target === currentTarget && (offsetX > currentTarget.clientWidth || offsetY > currentTarget.clientHeight);
          if (pointerType === "mouse" && buttons === 1 && !isOnScrollBar)
            currentTarget.scrollBy(-movementX, -movementY);
        }}
      >
        <div style={{ width: `${width * scale}px`, height: `${height * scale}px` }}>
          <div class="graph" style={{ width: `${width}px`, height: `${height}px`, scale: String(scale) }}>
            {children}
          </div>
        </div>
      </div>
    </>
  );
}
