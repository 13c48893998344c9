import { type ComponentProps, type ReactNode, useId, useState } from "react";

interface Labelled {
  label: string;
  /** For a field whose place says what it is. Screen readers still get the label. */
  bare?: boolean;
  hint?: ReactNode;
  error?: string;
  width?: number;
}

interface Wiring {
  id: string;
  className: string;
  "aria-describedby"?: string;
  "aria-invalid": boolean;
}

function Field({ label, bare, hint, error, width, children }: Labelled & { children: (wiring: Wiring) => ReactNode }) {
  const id = useId();
  const remark = error ?? hint;
  return (
    <div className={width ? "field fixed" : "field"} style={{ width }}>
      <label htmlFor={id} className={bare ? "unseen" : undefined}>
        {label}
      </label>
      {children({
        id,
        className: "input",
        "aria-describedby": remark ? `${id}-hint` : undefined,
        "aria-invalid": !!error,
      })}
      {remark && (
        <span id={`${id}-hint`} className={error ? "small bad toned" : "hint"}>
          {remark}
        </span>
      )}
    </div>
  );
}

type Text = Labelled & { value: string; onChange: (value: string) => void };
type TextProps = Text & Omit<ComponentProps<"input">, keyof Text> & { suggestions?: readonly string[] };

export function TextField({ label, bare, hint, error, width, onChange, suggestions, ...rest }: TextProps) {
  return (
    <Field {...{ label, bare, hint, error, width }}>
      {(wiring) => (
        <>
          <input
            autoComplete="off"
            spellCheck={false}
            {...wiring}
            {...rest}
            list={suggestions && `${wiring.id}-list`}
            onChange={(event) => onChange(event.target.value)}
          />
          {suggestions && (
            <datalist id={`${wiring.id}-list`}>
              {suggestions.map((text) => (
                <option key={text} value={text} />
              ))}
            </datalist>
          )}
        </>
      )}
    </Field>
  );
}

/** A name that takes effect once it is typed in full, since halfway it may be empty or another's. */
export function NameField({ value, onChange, taken, ...rest }: TextProps & { taken: readonly string[] }) {
  const [typed, setTyped] = useState<string>();
  const name = typed?.trim() ?? value;
  const error =
    name === "" ? "Give it a name." : name !== value && taken.includes(name) ? "That name is taken." : undefined;
  const commit = () => {
    if (!error && name !== value) onChange(name);
    setTyped(undefined);
  };
  return (
    <TextField
      {...rest}
      value={typed ?? value}
      error={error}
      onChange={setTyped}
      onBlur={commit}
      onKeyDown={(event) => {
        if (event.key === "Enter") commit();
      }}
    />
  );
}

export function AreaField({
  label,
  bare,
  hint,
  error,
  onChange,
  ...rest
}: Text & Omit<ComponentProps<"textarea">, keyof Text>) {
  return (
    <Field {...{ label, bare, hint, error }}>
      {(wiring) => (
        <textarea
          rows={3}
          spellCheck={false}
          {...wiring}
          {...rest}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
}

export type Option = string | readonly [value: string, label: string];

/** A value that is not among the options is shown all the same, so that a form never hides what a file says. */
export function SelectField({
  value,
  onChange,
  options,
  disabled,
  ...labelled
}: Text & { options: readonly Option[]; disabled?: boolean }) {
  const pairs = options.map((option) => (typeof option === "string" ? ([option, option] as const) : option));
  return (
    <Field {...labelled}>
      {(wiring) => (
        <select {...wiring} value={value} disabled={disabled} onChange={(event) => onChange(event.target.value)}>
          {!pairs.some(([known]) => known === value) && <option value={value}>{value || "Choose…"}</option>}
          {pairs.map(([key, text]) => (
            <option key={key} value={key}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

interface CheckProps {
  label: string;
  hint?: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
  /** Makes it one of the radio buttons of this name. */
  group?: string;
}

export function CheckField({ label, hint, checked, onChange, group }: CheckProps) {
  const id = useId();
  return (
    <div className="check">
      <input
        id={id}
        type={group ? "radio" : "checkbox"}
        name={group}
        checked={checked}
        aria-describedby={hint && `${id}-hint`}
        onChange={(event) => onChange(event.target.checked)}
      />
      <label htmlFor={id}>{label}</label>
      {hint && (
        <span id={`${id}-hint`} className="hint">
          {hint}
        </span>
      )}
    </div>
  );
}

export function CheckList({
  label,
  options,
  chosen,
  onChange,
}: {
  label: string;
  options: readonly string[];
  chosen: readonly string[];
  onChange: (chosen: string[]) => void;
}) {
  const all = [...new Set([...options, ...chosen])];
  return (
    <fieldset>
      <legend>{label}</legend>
      <div className="row wrap" style={{ gap: "2px 14px" }}>
        {all.map((option) => (
          <CheckField
            key={option}
            label={option}
            checked={chosen.includes(option)}
            onChange={(on) => onChange(on ? [...chosen, option] : chosen.filter((other) => other !== option))}
          />
        ))}
        {all.length === 0 && <span className="hint">There is nothing to choose from yet.</span>}
      </div>
    </fieldset>
  );
}
