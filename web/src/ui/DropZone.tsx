import { Upload } from "lucide-react";
import { useRef, useState } from "react";
import { Button } from "./Button";
import { Empty } from "./states";

export function DropZone({
  title,
  multiple,
  busy,
  onFiles,
  children,
}: {
  title: string;
  multiple?: boolean;
  busy?: boolean;
  onFiles: (files: File[]) => void;
  children?: string;
}) {
  const input = useRef<HTMLInputElement>(null);
  const [over, setOver] = useState(false);
  const take = (files: FileList | null) => {
    if (files?.length && !busy) onFiles([...files]);
  };
  return (
    <div
      className={`drop ${over ? "over" : ""}`}
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        take(event.dataTransfer.files);
      }}
    >
      <Empty
        icon={Upload}
        title={title}
        action={
          <Button busy={busy} onClick={() => input.current?.click()}>
            {multiple ? "Choose files" : "Choose a file"}
          </Button>
        }
      >
        {children}
      </Empty>
      <input
        ref={input}
        type="file"
        hidden
        multiple={multiple}
        aria-label={title}
        onChange={({ target }) => {
          take(target.files);
          target.value = "";
        }}
      />
    </div>
  );
}
