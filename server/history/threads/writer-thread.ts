import { workerData as file } from 'node:worker_threads';
import { joinStore } from '../store/connect.js';
import { Writer } from '../write/writer.js';
import { serve } from './serve.js';

serve(new Writer({ file, open: () => joinStore(file), discard: (store) => store.db.close() }));
