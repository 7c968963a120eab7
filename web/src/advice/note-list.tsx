import type { JSX } from 'preact';

export function NoteList({ title, notes }: { title: string; notes: string[] }): JSX.Element | null {
  if (notes.length === 0) return null;
  return (
    <div class="note-list stack tight">
      <h3>{title}</h3>
      <ul class="muted">
        {notes.map((note) => (
          <li key={note}>{note}</li>
        ))}
      </ul>
    </div>
  );
}
