import { workerData as file } from 'node:worker_threads';
import { Copier } from '../read/copier.js';
import { joinStore } from '../store/connect.js';
import { serve } from './serve.js';

serve(new Copier(joinStore(file)));
