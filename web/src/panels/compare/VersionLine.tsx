import { hasPipeline } from "../../engine/passes.ts";
import { LineLink } from "../LineLink.tsx";

/** The lines of a pipeline's steps are not the editor's. */
export const VersionLine = ({ line }: { line: number }) => (hasPipeline.value ? null : <LineLink line={line} />);
