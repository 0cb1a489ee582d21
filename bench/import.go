package main

import (
	"bufio"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"
)

// historySpan is how far an imported history goes back, so a few of its articles are still open.
const historySpan = 5 * 365 * 24 * time.Hour

// importArticles times "ovation import articles" beside a server with one voter, or with --alone beside none.
func importArticles(s *site) {
	const groups = 50
	size, article := scaled(flags.Articles), s.postArticle(nil)
	command := s.command("import", "articles", writeHistory(size, groups))
	command.Stderr = os.Stderr
	voter := &crowd{site: s, token: newcomer, body: s.votesOn([]string{article}).body}
	if flags.Alone {
		s.stop()
	}
	began := time.Now()
	check(command.Start())
	stop := inBackground(func(ctx context.Context) {
		for ; ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
			s.report("The import's peak memory, MB", peakMB(command.Process.Pid))
			if !flags.Alone {
				s.reportTime("The slowest vote", voter.send(steady(1, time.Second)).Span())
			}
		}
	})
	check(command.Wait())
	s.report("Seconds", time.Since(began).Seconds())
	s.report("Seconds of processor time", (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds())
	stop()
	s.expectRows(size, "articles WHERE poster <> 'admin'")
}

// writeHistory returns the path of a new CSV file whose posters, counts and groups are spread at random, as they are in life.
func writeHistory(size, groups int) string {
	const articlesPerPoster = 20
	file := must(os.Create(filepath.Join(workDir, "articles.csv")))
	out, dice, first := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2)), time.Now().Add(-historySpan).UTC()
	fmt.Fprintln(out, "title,link,poster,posted_at,votes,groups")
	for i := range size {
		at := first.Add(historySpan / time.Duration(size) * time.Duration(i))
		fmt.Fprintf(out, "\"An article with a title of the usual length, number %d\",https://site%d.example.com/stories/%d,poster%d,%s,%d,group%d\n",
			i, dice.IntN(size), i, dice.IntN(1+size/articlesPerPoster), at.Format(time.RFC3339), 1+int(dice.ExpFloat64()*10), dice.IntN(groups))
	}
	check(out.Flush())
	check(file.Close())
	return file.Name()
}
