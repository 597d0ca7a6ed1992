// The results of the operations that the page runs, as far as it reads them. Times are ISO 8601.

export interface Caller {
  project: string;
  version: string;
  origin: 'user' | 'agent';
  read_only: boolean;
  token?: string;
}

/** A memory as a search gives it. */
export interface Found {
  id: string;
  text: string;
  kind: string;
  topic: string;
  scope: string;
  asserted_by: string;
  confirmed: boolean;
  stale: boolean;
  valid_from: string;
  valid_to: string | null;
  pinned?: boolean;
  state?: string;
}

export interface Memory extends Found {
  confidence: number;
  sources: number;
  about: string[];
  reasons: string[];
  rejected: string[];
  evidence: { at: string; asserted_by: string; how: string; quote?: string; session?: string }[];
}

export interface Rule {
  id: string;
  text: string;
  asserted_by: string;
  state: string;
  scope: string;
  verdict: string;
  checks: string;
  stale: boolean;
  quote: string | null;
  instead: string | null;
  matcher: object;
  created_at: string;
}

export interface Verdict {
  at: string;
  session: string | null;
  verdict: string;
  source: string;
  proposed: string;
  reason: string;
  outcome: string | null;
  next: string | null;
}

export interface Task {
  id: string;
  title: string;
  status: string;
  file: string;
  line: number;
  parent?: string;
  priority?: string;
  due?: string;
  after?: string[];
  reason?: string;
  claimed_by?: string;
}

export interface Session {
  id: string;
  host: string;
  state: string;
  branch: string | null;
  turns: number;
  last_at: string;
  summary: string | null;
}

export interface Entry {
  at: string;
  agent: string | null;
  kind: string;
  subject: string;
  detail: string | null;
  status: number;
}

/** Only a compaction's has the optional fields. */
export interface Receipt {
  at: string;
  text: string;
  brief_tokens: number;
  trigger?: string;
  tokens_before?: number | null;
  tokens_after?: number;
  tokens_after_estimated?: boolean;
  kept?: string[];
  restored?: string[];
  left_out?: string[];
}

/** A file's top level has no name. */
export interface Definition {
  qualified?: string;
  kind: string;
  path: string;
  line: number;
}

export interface Total {
  key: string;
  input_tokens: number;
  output_tokens: number;
  cache_read_tokens: number;
  cache_write_tokens: number;
  total_tokens: number;
  unpriced_tokens: number;
  requests: number;
  cost_usd: number | null;
}

interface Change {
  at: string;
  by: string;
  action: string;
}

type Write =
  | 'remember' | 'edit' | 'confirm' | 'pin' | 'unpin' | 'forget' | 'undo' | 'resolve'
  | `rule ${'add' | 'confirm' | 'off'}`
  | `task ${'add' | 'start' | 'done' | 'block' | 'defer' | 'reopen' | 'cancel' | 'promote' | 'dismiss'}`;

export interface Results extends Record<Write, object> {
  status: {
    store_bytes: number;
    paused: boolean;
    sessions: number;
    memories: number;
    unconfirmed: number;
    stale: number;
    overdue: number;
    conflicts: number;
    origins: Record<string, number>;
    topics: Record<string, number>;
    advice: string[];
  };
  recall: { items: Found[] };
  why: Memory & { expires_at: string | null; conflicts: Memory[] };
  history: { items: Memory[]; changes: Change[] };
  conflicts: { conflicts: { sides: Memory[] }[] };
  review: { items: (Memory & { review: string[] })[] };
  'page memories': { items: Memory[]; next?: number };
  'page changes': {
    stale_reason: string | null;
    changes: { path: string; symbol: string | null; commit: string; exact: boolean; diff: string }[];
  };
  'rule list': { rules: Rule[] };
  'rule show': Rule & {
    counts: Record<'denied' | 'asked' | 'warned' | 'ran_anyway', number>;
    verdicts: Pick<Verdict, 'at' | 'verdict' | 'proposed' | 'outcome'>[];
  };
  'rule test': { calls: number; stopped: { at: string; session: string; call: string }[] };
  audit: { verdicts: Verdict[]; more: boolean };
  'task list': { tasks: Task[]; warnings?: string[] };
  'task show': { about: string[]; history: Change[] };
  'task inbox': { inbox: { id: string; title: string; asserted_by: string; at: string }[] };
  sessions: { sessions: Session[] };
  'session show': Session & { events: Entry[] };
  receipts: { receipts: Receipt[] };
  usage: Total & { prices_date: string; unpriced_models: string[]; by: Record<string, Total[]> };
  'code find': { symbols: Definition[]; is_exact: boolean };
  'code outline': { symbols: Definition[] };
  'code show': { symbols: (Definition & { code: string })[] };
  'code fragment': {
    nodes: (Definition & { id: number; hops: number; stop: string | null; why: string | null })[];
    edges: { from: number; to: number; kind: string; certainty: string }[];
  };
}
