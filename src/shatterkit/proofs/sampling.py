class Sampler:
    def __init__(self, formula, hypotheses): self.h = hypotheses
    def witnesses(self, points, all_or_nothing):
        from shatterkit.questions.dichotomies import find_witnesses
        return find_witnesses(self.h, points, self.h.family(points))
    def explore(self, n, goal, effort, record): return ()
