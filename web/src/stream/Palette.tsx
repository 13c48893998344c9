import { DRAGGED_KIND } from "./Canvas";
import type { Section } from "./definition";
import { type Kind, KINDS, TONES } from "./kinds";

const GROUPS: [Section, string][] = [
  ["inputs", "Inputs"],
  ["steps", "Transformations"],
  ["outputs", "Outputs"],
];

export function Palette({ onAdd }: { onAdd: (kind: Kind) => void }) {
  return (
    <aside className="pane scroll" aria-label="Cards to add" style={{ width: 186 }}>
      {GROUPS.map(([section, title]) => (
        <div key={section} className="choices">
          <h2 className="hint" style={{ padding: "4px 8px" }}>
            {title}
          </h2>
          {KINDS.filter((kind) => kind.section === section).map((kind) => (
            <button
              key={kind.kind}
              type="button"
              className="choice"
              title={kind.about}
              draggable
              onDragStart={(event) => event.dataTransfer.setData(DRAGGED_KIND, kind.kind)}
              onClick={() => onAdd(kind)}
            >
              <kind.icon className={`${TONES[section]} toned`} />
              {kind.label}
            </button>
          ))}
        </div>
      ))}
    </aside>
  );
}
