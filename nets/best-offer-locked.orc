{- The travel agency of best-offer.orc with a lock: one offer at a time is compared and stored, and no alarm rings. -}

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
  val lock = Semaphore(1)

  def is_better(offer, null) = true
  def is_better(offer, best) = offer <: best

  def consider(agency, offer) =
    lock.acquire() >>
    ( best_offer? >best> Ift(is_better(offer, best)) >>
      ( agency.hold(offer) >> best_agency := agency
      | best_offer := offer ) >> stop
    ; lock.release() )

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
