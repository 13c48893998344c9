import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { useAddress } from "../ui/hooks";

export interface Section {
  key: string;
  label: string;
  icon: LucideIcon;
  content: ReactNode;
}

export function Sections({ sections }: { sections: readonly Section[] }) {
  const [address, setAddress] = useAddress();
  const current = sections.find(({ key }) => key === address.section) ?? sections[0];
  return (
    <div className="panes">
      <nav className="pane choices" aria-label="Settings">
        {sections.map(({ key, label, icon: Icon }) => (
          <button
            key={key}
            type="button"
            className="choice"
            aria-current={key === current?.key}
            onClick={() => setAddress({ section: key })}
          >
            <Icon className="muted" />
            {label}
          </button>
        ))}
      </nav>
      <div className="scroll grow">
        <div className="page narrow stack" style={{ marginLeft: 0 }}>
          {current?.content}
        </div>
      </div>
    </div>
  );
}
