// The edge between the editor and the side panel, which the pointer or the arrow keys move.
import { panelShare } from "../state/preferences.ts";

const [MIN_SHARE, MAX_SHARE, USUAL_SHARE, KEY_STEP] = [15, 80, 30, 5];

function resize(share: number): void {
  panelShare.value = Math.min(Math.max(share, MIN_SHARE), MAX_SHARE).toFixed(1);
}

export function Splitter() {
  const share = Number(panelShare.value) || USUAL_SHARE;
  return (
    <hr
      class="splitter"
      tabIndex={0}
      aria-label="Size of the side panel"
      aria-valuemin={MIN_SHARE}
      aria-valuemax={MAX_SHARE}
      aria-valuenow={share}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget: edge, pointerId, clientX, clientY }) => {
        const isUpright = edge.offsetHeight > edge.offsetWidth;
        if (edge.hasPointerCapture(pointerId))
          resize(100 - 100 * (isUpright ? clientX / innerWidth : clientY / innerHeight));
      }}
      onKeyDown={({ key }) => {
        const direction = { ArrowLeft: 1, ArrowUp: 1, ArrowRight: -1, ArrowDown: -1 }[key];
        if (direction) resize(share + direction * KEY_STEP);
      }}
      onDblClick={() => {
        panelShare.value = "";
      }}
    />
  );
}
