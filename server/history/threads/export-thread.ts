import { workerData as file } from 'node:worker_threads';
import { Exporter } from '../read/export.js';
import { joinStore } from '../store/connect.js';
import { serve } from './serve.js';

serve(new Exporter(joinStore(file)));
