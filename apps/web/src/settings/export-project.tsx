import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { useProject } from "../shell/project.ts";
import { Card } from "../ui/card.tsx";

export function ExportProject(): ReactNode {
  const { key, viewerCanAdminister } = useProject();
  return (
    viewerCanAdminister && (
      <Card title="Export" flush>
        <div className="rows">
          <div className="row">
            <p className="grow muted">
              One archive with the tasks and their threads as JSON and Markdown, the files, and the memory
              with its history. It holds no token or key, and another Dugout can import it.
            </p>
            <a className="button plain" href={`/export?project=${key}`} download>
              <Download /> Download
            </a>
          </div>
        </div>
      </Card>
    )
  );
}
