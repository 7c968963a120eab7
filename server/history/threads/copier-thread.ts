import { workerData as file } from 'node:worker_threads';
import { Copier } from '../read/copier.js';
import { joinStore } from '../store/connect.js';
import { serve } from './serve.js';

const store = joinStore(file);
// A copy reads each page once.
store.db.pragma('cache_size = -500');
serve(new Copier(store));
