{- A travel agency asks its partners for offers, keeps the best, and checks its own result.
   After Perrin, Jard and Mostefaoui, "Tracking causal dependencies in Web services orchestrations defined in Orc".
   Both alarms ring, since two offers are compared and stored at the same time. -}

def Agency(name, price, slowness) =
  {. name = name,
     offer = (lambda(destination) = Rwait(100) >> price),
     hold = (lambda(offer) = Rwait(slowness)),
     exists = (lambda(offer) = offer = price) .}

def alarm(reason) = Println("alarm: " + reason) >> stop

def find_best(agencies, destination) =
  val offers = Channel()
  val best_offer = Ref(null)
  val best_agency = Ref()

  def is_better(offer, null) = true
  def is_better(offer, best) = offer <: best

  def consider(agency, offer) =
    best_offer? >best> Ift(is_better(offer, best)) >>
    ( agency.hold(offer) >> best_agency := agency
    | best_offer := offer )

  def find_offers() =
    each(agencies) >agency> agency.offer(destination) >offer>
    (offers.put(offer) | consider(agency, offer)) >> stop

  def extend_best() =
    best_agency? >agency> best_offer? >offer>
    if agency.exists(offer) then (agency.name, offer) else alarm("inconsistent")

  def sort_offers() =
    sort(offers.getAll()) >sorted>
    if best_offer? = head(sorted) then sorted else alarm("not best")

  Let(find_offers() | Rwait(2000)) >> (extend_best() | sort_offers())

find_best([Agency("Alpha", 300, 50), Agency("Beta", 400, 10)], "Agadir")
