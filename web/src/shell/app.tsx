import { QueryClientProvider } from '@tanstack/preact-query';
import type { JSX } from 'preact';
import { useErrorBoundary, useLayoutEffect } from 'preact/hooks';
import { Route, Router, Switch, useLocation } from 'wouter-preact';
import { needsSignIn } from '../data/client.js';
import { queryClient } from '../data/queries.js';
import { JobPage } from '../job/job-page.js';
import { BASE_PATH } from '../paths.js';
import { lazy } from '../ui/lazy.js';
import { Failed } from '../ui/states.js';
import { NotFound } from './not-found.js';
import { ServerNotices } from './server-notices.js';
import { SignIn } from './sign-in.js';
import { TopBar } from './top-bar.js';

const FleetPage = lazy(() => import('../fleet/fleet-page.js'));
const AlertsPage = lazy(() => import('../alerts/alerts-page.js'));
const GuidePage = lazy(() => import('../advice/guide-page.js'));

function Pages(): JSX.Element {
  const [path] = useLocation();
  const [crash, clearCrash] = useErrorBoundary(reportError);
  useLayoutEffect(() => {
    clearCrash();
    scrollTo(0, 0);
  }, [path]);
  if (crash) return <Failed error={crash} onRetry={clearCrash} />;
  return (
    <Switch>
      <Route path="/">
        <FleetPage />
      </Route>
      <Route<{ id: string; view?: string; key?: string }> path="/jobs/:id/:view?/:key?">
        {({ id, view, key }) => <JobPage key={id} jobId={id} view={view} checkpointKey={key} />}
      </Route>
      <Route path="/alerts">
        <AlertsPage />
      </Route>
      <Route path="/guide">
        <GuidePage />
      </Route>
      <Route>
        <NotFound />
      </Route>
    </Switch>
  );
}

export function App(): JSX.Element {
  return (
    <QueryClientProvider client={queryClient}>
      <Router base={BASE_PATH}>
        <TopBar />
        <main class="page">{needsSignIn.value ? <SignIn /> : <Pages />}</main>
        {!needsSignIn.value && <ServerNotices />}
      </Router>
    </QueryClientProvider>
  );
}
