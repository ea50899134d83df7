// The parts of the daemon's replies that the page reads. proto/schemas/openapi.json defines them.

/** A line and a column in bytes, both from 1; in a JSON module, a pointer. */
interface SourceLocation {
  line?: number;
  column?: number;
  pointer?: string;
}

interface Site extends SourceLocation {
  op: string;
  value?: string;
}

interface Diagnostic extends SourceLocation {
  severity: "error" | "warning" | "remark";
  message: string;
  rendered?: string;
  notes: (SourceLocation & { message: string })[];
}

interface Cause {
  kind: string;
  message: string;
  subject?: Site;
  definition?: Site;
  write?: Site;
  read?: Site;
}

/** Null if it depends on the run. */
type Statistic = number | null;

interface Stats {
  allocs: Statistic;
  copies: Statistic;
  copied_bytes: Statistic;
  peak_bytes: Statistic;
  copied_bytes_formula?: string;
  copied_bytes_max?: number;
  copied_bytes_is_bound?: boolean;
  peak_bytes_formula?: string;
  peak_bytes_max?: number;
  peak_bytes_is_bound?: boolean;
  /** The output is not fully bufferized, so the other members leave out part of its memory. */
  has_tensors?: boolean;
}

interface CopyRecord extends SourceLocation {
  op: string;
  function: string;
  bytes: Statistic;
  times: Statistic;
  total_bytes: Statistic;
  /** Beside a null total. Good for ranking only. */
  total_bytes_known?: number;
  cause: Cause;
}

interface BufferRecord extends CopyRecord {
  type?: string;
  bytes_formula?: string;
  bytes_reason?: string;
  storage: "heap" | "stack" | "arena";
  first: number;
  last: number;
  live_at_peak: boolean;
}

interface FunctionRecord {
  name: string;
  stats: Stats;
  steps: number;
  peak_step: number;
}

interface ModuleReport {
  stats: Stats;
  copies?: CopyRecord[];
  buffers?: BufferRecord[];
  functions?: FunctionRecord[];
  lines?: number[];
  check?: CheckSummary;
}

interface NamedPipeline {
  name: string;
  summary?: string;
}

interface IrDump {
  pass: string;
  module: string;
}

interface CheckSummary {
  status: string;
  functions: { name: string; status: string; checked: string; not_checked: string }[];
}

interface SourceEdit {
  offset: number;
  length: number;
  text: string;
}

interface Fix {
  title: string;
  saving: { text: string };
  abi_change?: string;
  pipeline?: string;
  edits?: SourceEdit[];
}

interface Reply {
  explanation?: { fixes: Fix[]; copies: { reason?: string; records: CopyRecord[] }[] };
  ok?: boolean;
  error?: string;
  module?: string;
  diagnostics: Diagnostic[];
  report?: ModuleReport | { parts: (ModuleReport | null)[] };
  pipelines?: NamedPipeline[];
  ir_dumps?: IrDump[];
  /** Set by the page: the same request may succeed later. */
  isUnavailable?: boolean;
}
