import { LAYERS, type Layer } from "../editor/layers.ts";
import { isEmbedded, layers, toggleLayer } from "../state/view.ts";
import { DialogButton } from "../ui/controls.tsx";
import { HelpDialog } from "./HelpDialog.tsx";
import { ExamplesDialog, FileInput, OpenDialog } from "./OpenDialog.tsx";
import { OptionsDialog } from "./OptionsDialog.tsx";
import { ShareDialog } from "./ShareDialog.tsx";

export function Toolbar() {
  return (
    <header class="toolbar">
      <h1>
        <img src="icon.svg" alt="" width="20" height="20" /> <span>irlens</span>
      </h1>
      {!isEmbedded && (
        <>
          <DialogButton label="Examples" title="Examples and lessons">
            {(close) => <ExamplesDialog close={close} />}
          </DialogButton>
          <DialogButton label="Open" title="Open">
            {(close) => <OpenDialog close={close} />}
          </DialogButton>
          <FileInput />
        </>
      )}
      <fieldset class="layers" aria-label="Layers">
        {(Object.keys(LAYERS) as Layer[]).map((layer) => (
          <button
            type="button"
            class={layer}
            title={layer === "advice" ? "Flags that could be added for free, such as nnan" : undefined}
            aria-pressed={layers.value.includes(layer)}
            onClick={() => toggleLayer(layer)}
          >
            {LAYERS[layer]}
          </button>
        ))}
      </fieldset>
      {isEmbedded ? (
        <a href={location.pathname + location.hash} target="_blank" rel="noopener">
          Edit in irlens ↗
        </a>
      ) : (
        <>
          <DialogButton label="Help" title="Reading irlens">
            {() => <HelpDialog />}
          </DialogButton>
          <DialogButton label="Options" title="Options">
            {() => <OptionsDialog />}
          </DialogButton>
          <DialogButton label="Share" title="Share" primary>
            {() => <ShareDialog />}
          </DialogButton>
        </>
      )}
    </header>
  );
}
